// Only what is in sight is in the document, so that thousands of rows cost what thirty do.
import type { ComponentChildren, JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { px } from "../format.ts";

export interface Sight {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Rows beyond each edge, so that Tab always has a next one to reach. */
const SPARE_ROWS = 10;

/** The part of a scrolling element that can be seen. */
export function useSight(): [RefObject<HTMLDivElement | null>, Sight] {
  const ref = useRef<HTMLDivElement>(null);
  const [sight, setSight] = useState<Sight>({ left: 0, top: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const box = ref.current as HTMLDivElement;
    const look = (): void =>
      setSight({ left: box.scrollLeft, top: box.scrollTop, width: box.clientWidth, height: box.clientHeight });
    const observer = new ResizeObserver(look);
    observer.observe(box);
    box.addEventListener("scroll", look, { passive: true });
    look();
    return () => observer.disconnect();
  }, []);
  return [ref, sight];
}

export function Windowed<Item>(props: {
  items: Item[];
  rowHeight: number;
  keyOf(item: Item): string;
  children(item: Item): ComponentChildren;
}): JSX.Element {
  const { items, rowHeight } = props;
  const [ref, { top, height }] = useSight();
  const first = Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS);
  const shown = items.slice(first, Math.ceil((top + height) / rowHeight) + SPARE_ROWS);
  return (
    <div class="windowed" ref={ref}>
      <ul style={{ height: px(items.length * rowHeight), paddingTop: px(first * rowHeight) }}>
        {shown.map((item, index) => (
          <li
            key={props.keyOf(item)}
            style={{ height: px(rowHeight) }}
            aria-posinset={first + index + 1}
            aria-setsize={items.length}
          >
            {props.children(item)}
          </li>
        ))}
      </ul>
    </div>
  );
}
