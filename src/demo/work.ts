// What the demo's team says about the work: its spec, its plan and the stories that prove it.
import type { Output } from "../agents/outputs.ts";

type Story = NonNullable<Output<"qa">["criteria"][number]["story"]>;

export const DEMO_REQUEST = "Let readers add, finish and search books";

export const SPEC: Output<"spec"> = {
  size: "small",
  criteria: [
    { id: "AC-1", text: "A reader can add a book. One with no title is refused." },
    { id: "AC-2", text: "A reader can mark a book as finished." },
    { id: "AC-3", text: "Search narrows the list by title or author, in any letter case." },
    { id: "AC-4", text: "The page shows how much of the shelf has been read." },
  ],
  questions: [{ question: "Can two books have the same title?", default: "No" }],
  edgeCases: ["An empty shelf is 0% read."],
};

export const PLAN: Output<"plan"> = {
  tasks: [
    { id: "add-book", detail: "Add a form for new books", depends: [], covers: ["AC-1"] },
    { id: "finish", detail: "Add a button that marks a book as finished", depends: [], covers: ["AC-2"] },
    { id: "search", detail: "Add search by title or author", depends: [], covers: ["AC-3"] },
    { id: "progress", detail: "Show how much of the shelf has been read", depends: ["finish"], covers: ["AC-4"] },
  ],
};

/** By criterion. They use requests alone, so they need no browser. */
export const STORIES: Record<string, Story> = {
  "AC-1": [
    { action: "request", target: "POST /books", value: "title=" },
    { action: "expectStatus", value: "400" },
    { action: "request", target: "POST /books", value: "title=Kidnapped-{{unique}}" },
    { action: "request", target: "GET /" },
    { action: "expectOutput", value: "Kidnapped-{{unique}}" },
  ],
  "AC-2": [
    { action: "request", target: "POST /finish", value: "title=Treasure+Island" },
    { action: "request", target: "GET /?q=treasure" },
    { action: "expectText", value: "Treasure Island" },
    { action: "expectOutput", value: "Finished" },
  ],
  "AC-3": [
    { action: "request", target: "GET /?q=WOOLF" },
    { action: "expectText", value: "To the Lighthouse" },
    { action: "expectNoText", value: "Moby-Dick" },
  ],
  "AC-4": [
    { action: "request", target: "GET /" },
    { action: "expectOutput", value: "% read" },
  ],
};
