import fc from "fast-check";
import { expect, test } from "vitest";
import { refuseCommand } from "../../src/workspace/commands/policy.ts";

const refuse = (command, config = {}) => refuseCommand(command, { deny: [], ...config });
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

test.each([
  "npm test 2>&1 | tail -40",
  "cd app && npm test",
  `echo "a; git push" 'sudo x'`,
  "cat > notes.md <<'EOF'\ngit push\n$(sudo x)\nEOF",
  "git status && git -C app diff HEAD~1 | head; git log --grep commit",
  "git show HEAD:a.ts > a.ts",
  "git branch -a; git branch --contains HEAD; git tag -l 'v*'; git stash list; git remote -v; git config user.name",
  "git diff | git apply -R",
  "node server.js & pid=$!; kill $pid",
  "command -v sudo",
  "npm publish --dry-run",
  "npm run publish-docs # git push",
  "constructor toString",
  "",
])("allows %j", (command) => expect(refuse(command)).toBeUndefined());

test.each([
  ["git push", /engine commits/],
  ["git checkout -- a.ts", /git show HEAD:path > path/],
  ["git mv a b", /plain `mv`/],
  ["/usr/bin/git -C .. -c a=b --no-pager update-ref refs/heads/main HEAD", /git update-ref/],
  ["g'i't \"stash\"", /git stash/],
  ["git branch -D main", /git branch/],
  ["git config user.name x", /git config/],
  ["ls | xargs -n 1 -I {} git add {}", /git add/],
  ["find . -name '*.ts' -exec git rm {} \\;", /git rm/],
  ["env -u A B=1 timeout -s KILL 5 nohup git commit", /git commit/],
  ["bash <<EOF\ngit reset --hard\nEOF", /git reset/],
  ["cat <<EOF\n$(git push)\nEOF", /git push/],
  ["echo `sudo id`", /more rights/],
  ["pnpm --filter app publish", /person decides/],
  ["pkill -f node", /kill \$pid/],
])("refuses %j", (command, hint) => expect(refuse(command)).toMatch(hint));

test("nesting changes no verdict", () => {
  const wrappers = fc.constantFrom(
    (inner) => `echo ok\n${inner}`,
    (inner) => `true && { ${inner}; } | cat`,
    (inner) => `X="$( ${inner} )" ls`,
    (inner) => `diff <( ${inner} ) a`,
    (inner) => `if true; then ${inner}; fi`,
    (inner) => `for a in b; do ${inner}; done > out`,
    (inner) => `f() { ${inner}; }`,
    (inner) => `bash -lc ${quote(inner)}`,
    (inner) => `eval ${quote(inner)}`,
  );
  const property = fc.property(fc.array(wrappers, { maxLength: 5 }), (layers) => {
    const wrap = (command) => layers.reduce((inner, layer) => layer(inner), command);
    expect(refuse(wrap("git push"))).toMatch(/git push/);
    expect(refuse(wrap("git status"))).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});

test("any text gets an answer, and what is too long or deep is refused", () => {
  const text = fc.string({ unit: fc.constantFrom(..."$(){}[]'\"`\\<>|&;\n #=a"), maxLength: 40 });
  fc.assert(
    fc.property(text, (command) => ["string", "undefined"].includes(typeof refuse(command))),
    { seed: 1, numRuns: 500 },
  );
  expect(refuse("a".repeat(100_001))).toMatch(/longer than/);
  expect(refuse(`${"env ".repeat(5000)}ls`)).toMatch(/too deeply/);
  expect(refuse(`${"$(".repeat(5000)}git push${")".repeat(5000)}`)).toBeDefined();
});

test("a project can refuse more, or allow only some", () => {
  expect(refuse("cd infra && ./bin/terraform apply -y", { deny: ["terraform apply"] })).toMatch(/project's settings/);
  expect(refuse("terraform plan", { deny: ["terraform apply"] })).toBeUndefined();
  const strict = { allow: ["npm test", "tail", "git"] };
  expect(refuse("cd app && npm test 2>&1 | tail -40", strict)).toBeUndefined();
  for (const command of ["npm install", "npm test\ncurl x", "tail $(curl x)", "./tail", "$X", "git push", "tail 'a"]) {
    expect(refuse(command, strict), command).toBeDefined();
  }
});
