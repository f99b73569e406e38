// What ships software to the world. That takes a person's word, so a run that plans for itself parks it.
import type { Handlers } from "./state.ts";
import { setStatus, tasksWith } from "./task-index.ts";
import { clip, firstLine, headline } from "./text.ts";

export const PUBLISH_COMMANDS = `npm publish, npm unpublish, npm deprecate, pnpm publish, yarn publish, yarn npm publish,
  bun publish, lerna publish, changeset publish, cargo publish, cargo yank, twine upload, poetry publish, uv publish,
  flit publish, hatch publish, gem push, docker push, podman push, gh release create, gh pr create, gh pr merge`;

const DEPLOY_COMMANDS = `git push, mkdocs gh-deploy, gh-pages, semantic-release, goreleaser release, vercel deploy,
  vercel --prod, netlify deploy, fly deploy, flyctl deploy, wrangler deploy, wrangler publish, firebase deploy,
  serverless deploy, cdk deploy, sam deploy, gcloud app deploy, gcloud run deploy, aws s3 sync, terraform apply,
  pulumi up, kubectl apply, helm install, helm upgrade, mvn deploy`;

const ANY = [PUBLISH_COMMANDS, DEPLOY_COMMANDS].flatMap((list) => list.split(/,\s+/)).join("|");
const COMMAND = `(${ANY}|((npm|pnpm|bun) run|yarn|make|just) (deploy|publish|release))(?![\\w-])`;
const RUNS_IT = new RegExp(`^((uv|poetry) run |uvx |python3? -m )?${COMMAND}`);
const ORDERS_IT = new RegExp(`(^|[.;:-] |\\b(then|and) )(run|execute) \`?${COMMAND}(?![^\`\\n]{0,80}--dry-run)`, "im");
const VERB = /^\W*(publish|deploy|release|ship|upload|push|tag|roll out)\b/i;
/** "Publish a draft" is a feature. It takes a place such as these to make it a release. */
const PLACE =
  /\b(pypi|npm|crates\.io|rubygems|docker hub|registry|marketplace|(app|play) store|production|staging|(github|gh)[ -]pages|vercel|netlify|heroku|fly\.io|(docs|documentation|mkdocs) site|the (package|release|site)|v\d+\.\d+)\b/i;

/** For the words of one simple command, whatever its options say. */
export function commandPublishes(words: string[]): boolean {
  return RUNS_IT.test(words.join(" "));
}

export function taskPublishes(detail: string): boolean {
  const title = clip(firstLine(detail), 400);
  return (VERB.test(title) && PLACE.test(title)) || ORDERS_IT.test(detail);
}

export const publishingHandlers: Handlers = {
  "plan.approved"(state) {
    if (!state.charter.judged) return;
    for (const task of tasksWith(state, "waiting")) {
      if (task.told.length > 0 || !taskPublishes(task.task.detail)) continue;
      task.reason =
        `"${headline(task.task.detail)}" publishes or deploys, which only a person does. ` +
        `Go on without it with --skip ${task.task.id}, or say what the developer should prepare instead.`;
      setStatus(state, task, "parked");
    }
  },
};
