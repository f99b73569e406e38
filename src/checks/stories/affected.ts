import type { Story } from "../../core/evidence.ts";
import { storyPath } from "./files.ts";
import { subjectOf } from "./steps.ts";

/** Replaying this many costs less than a wrong guess. */
const FEW = 20;

const PROJECT_NOTE = /(^|\/)(readme|changelog|contributing|license|licence|notice|authors)(\.(md|txt|rst))?$/i;
/** Markdown anywhere else may be the app's content. */
const DOCS = /^([^/]+\.(md|rst)|docs?\/.*\.(md|rst|txt|adoc|png|jpe?g|gif|svg))$|^\.(slipway|github)\//i;
const TESTS = /(^|\/)(tests?|__tests__|e2e)\/|\.(test|spec)\.\w+$|_test\.(go|py)$|(^|\/)test_[^/]*\.py$/;
const SHARED_FOLDER = /(^|\/)(lib|utils?|shared|common|core|db|models?|migrations|middleware|config|styles|hooks)\//i;
const SHARED_NAME = /(^|\/)(index|main|app|server|routes?|router|layout|schema|db|store|auth|package)\.[^/]+$/i;

/** The stories that a change may affect. When in doubt, that is all of them. */
export function affectedStories(stories: Story[], changedPaths: string[]): Story[] {
  const code = changedPaths.filter((path) => !PROJECT_NOTE.test(path) && !DOCS.test(path));
  if (code.length > 0 && stories.length <= FEW) return stories;

  const sources = new Set(code.filter((path) => !TESTS.test(path)));
  const known = new Set(stories.flatMap((story) => story.paths));
  if ([...sources].some((path) => !known.has(path) || isShared(path))) return stories;

  const changed = new Set(changedPaths);
  const builtOn = (story: Story) => story.paths.some((path) => sources.has(path));
  // A story that visits the same address uses the same code, whichever task wrote it.
  const addresses = new Set(stories.filter(builtOn).flatMap(addressesOf));
  return stories.filter(
    (story) =>
      changed.has(storyPath(story.id)) ||
      builtOn(story) ||
      (code.length > 0 && (story.paths.length === 0 || story.steps.some((step) => step.action === "run"))) ||
      addressesOf(story).some((address) => addresses.has(address)),
  );
}

const isShared = (path: string) => !path.includes("/") || SHARED_FOLDER.test(path) || SHARED_NAME.test(path);

function addressesOf(story: Story): string[] {
  return story.steps
    .filter((step) => ["goto", "request", "expectUrl"].includes(step.action))
    .map((step) => /\/(api\/)?(v\d+\/)?[\w-]*/.exec(subjectOf(step).replace(/http:\/\/[^/]*/, ""))?.[0] ?? "/");
}
