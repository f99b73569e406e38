/** For QA's prompt. docs/stories.md is the full reference. */
export const STORY_GUIDE: string = `A story is a list of steps { action, target, value } that the engine replays with no model, on a fresh checkout with none of your data, in a new browser. It makes all that it needs (account, login, records) and has an assertion that fails if the feature breaks.
- goto: target is a path; value may be a window size, 375x667
- click: target. fill, select: target, value. check: target (value "false" unchecks). press: value is a key, target optional
- request: target is "POST /api/items", then a header on each further line; value is the body. Cookies are kept; redirects are not followed
- run: target is a shell command, run in the project's root; value is its input. $APP_URL starts the app
- expectText, expectNoText: value, within target if given. expectVisible, expectHidden: target. expectValue: target, value. expectUrl: target is a path, * matches anything
- expectStatus: value is the last HTTP status or exit code; an error status fails the story unless expected. expectOutput: value is part of the last body or output
Targets: button "Save" (role and name, as in the page snapshot), a label or visible text, or CSS. Narrow with >>, as in listitem "Milk" >> button "Delete". Steps wait by themselves; dialogs are accepted.
Put {{unique}} in names and emails that you create. {{json.user.id}} is that field of the latest JSON response that had it.
For a library or command-line tool, use run, then expectOutput or expectStatus.`;
