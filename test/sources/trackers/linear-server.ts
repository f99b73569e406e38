// A Linear on loopback. Its schema is the little that Slipway uses; LINEAR_SCHEMA names a file with the published one.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { buildSchema, GraphQLError, graphql, parse } from "graphql";
import { clock, serve } from "./service.ts";

const list = (name, type, more = "") =>
  `${name}(first: Int, after: String, includeArchived: Boolean ${more}): ${type}Connection!`;
const TYPES = "Team WorkflowState IssueLabel Project Issue Comment IssueRelation".split(" ");
const OWN_SCHEMA = `
  scalar UUID scalar IssueUpdateInput scalar Input scalar ProjectFilter scalar IssueFilter scalar CommentFilter
  ${["Project", "IssueLabel", "IssueRelation", "Comment", "Issue"].map((name) => `scalar ${name}CreateInput`).join(" ")}
  ${TYPES.map((type) => `type ${type}Connection { nodes: [${type}!]! pageInfo: PageInfo! }`).join(" ")}
  type PageInfo { hasNextPage: Boolean! endCursor: String }
  type Team { id: ID! key: String! name: String! }
  type WorkflowState { id: ID! type: String! position: Float! }
  type IssueLabel { id: ID! name: String! isGroup: Boolean! team: Team }
  type Project { id: ID! name: String! content: String trashed: Boolean ${list("teams", "Team")} }
  type IssueRelation { type: String! issue: Issue! }
  type Issue { id: ID! identifier: String! title: String! description: String priority: Float! updatedAt: String!
    archivedAt: String trashed: Boolean team: Team! state: WorkflowState!
    ${list("labels", "IssueLabel")} ${list("inverseRelations", "IssueRelation")} }
  type Actor { app: Boolean name: String type: String }
  type Comment { id: ID! body: String! createdAt: String! updatedAt: String! issue: Issue user: Actor botActor: Actor }
  type Payload { success: Boolean! }
  type Query { issue(id: String!): Issue! ${list("teams", "Team")} ${list("issueLabels", "IssueLabel")}
    ${list("workflowStates", "WorkflowState", "filter: Input")} ${list("projects", "Project", "filter: ProjectFilter")}
    ${list("issues", "Issue", "filter: IssueFilter")} ${list("comments", "Comment", "filter: CommentFilter")} }
  type Mutation { issueUpdate(id: String!, input: IssueUpdateInput!): Payload!
    issueBatchCreate(input: Input): Payload! issueBatchUpdate(ids: [UUID!]!, input: Input): Payload!
    projectCreate(input: ProjectCreateInput!): Payload! issueLabelCreate(input: IssueLabelCreateInput!): Payload!
    issueRelationCreate(input: IssueRelationCreateInput!): Payload! commentCreate(input: CommentCreateInput!): Payload! }`;
const { LINEAR_SCHEMA } = process.env;
const schema = buildSchema(LINEAR_SCHEMA ? readFileSync(LINEAR_SCHEMA, "utf8") : OWN_SCHEMA, { assumeValid: true });

export const KEY = "lin_api_dummy";
/** Renamed, and out of order, as a team's own would be. */
const STATES = {
  Reviewing: ["started", 9],
  Inbox: ["triage"],
  Someday: ["backlog"],
  Next: ["unstarted"],
  Doing: ["started", 2],
  Shipped: ["completed"],
  Binned: ["canceled"],
};
const V4 = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;
const refuse = (message, userPresentableMessage) =>
  new GraphQLError(message, { extensions: { type: "invalid input", code: "INPUT_ERROR", userPresentableMessage } });

/** By Linear's documented rule, read at its dearest: `nodes` and `pageInfo` are multiplied too. */
function complexity({ selectionSet, arguments: given = [] }, variables) {
  if (!selectionSet) return 0.1;
  const first = given.find(({ name }) => name.value === "first")?.value;
  const isConnection = selectionSet.selections.some(({ name }) => name.value === "nodes");
  const size = isConnection ? Number(first?.value ?? variables[first?.name.value] ?? 50) : 1;
  return 1 + size * selectionSet.selections.reduce((sum, field) => sum + complexity(field, variables), 0);
}

function isTooComplex({ query, variables }) {
  const [operation] = parse(query).definitions;
  const defaults = operation.variableDefinitions.map((one) => [one.variable.name.value, one.defaultValue?.value]);
  return complexity(operation, { ...Object.fromEntries(defaults), ...variables }) > 10_000;
}

function matches(value, filter = {}) {
  const tests = {
    eq: (wanted) => value === wanted,
    eqIgnoreCase: (wanted) => value.toLowerCase() === wanted.toLowerCase(),
    gt: (wanted) => value > wanted,
    or: (filters) => filters.some((one) => matches(value, one)),
  };
  return Object.entries(filter).every(([key, wanted]) => tests[key]?.(wanted) ?? matches(value?.[key], wanted));
}

const connection =
  (items) =>
  ({ first = 50, after, filter, includeArchived }) => {
    if (first > 250) throw refuse("first must not be greater than 250");
    const all = items().filter((item) => matches(item, filter) && (includeArchived || !item.archivedAt));
    const end = Number(after ?? 0) + first;
    return { nodes: all.slice(end - first, end), pageInfo: { hasNextPage: end < all.length, endCursor: String(end) } };
  };

export async function startLinear(teamKeys = ["ENG"]) {
  const now = clock();
  const teams = teamKeys.map((key) => ({ id: randomUUID(), key, name: `Team ${key}` }));
  const states = teams.flatMap((team) =>
    Object.entries(STATES).map(([name, [type, position = 0]]) => ({ id: randomUUID(), name, type, position, team })),
  );
  const [projects, issues, comments, relations, labels] = [[], [], [], [], []];
  const byId = (items, id) => items.find((item) => item.id === id);
  const stateNamed = (team, name) => states.find((state) => state.team === team && state.name === name);
  const requireNew = (items, { id }) => {
    if (id && !V4.test(id)) throw refuse("id must be a UUID");
    if (byId(items, id)) throw refuse("conflict on insert of Entity", `Entity with id ${id} already exists.`);
  };
  const insert = (items, input, more = {}) => {
    requireNew(items, input);
    const at = now();
    items.push({ id: randomUUID(), createdAt: at, updatedAt: at, ...input, ...more });
    return items.at(-1);
  };
  const addProject = ({ teamIds = [teams[0].id], ...input }) =>
    insert(projects, input, { slugId: "0123456789ab", teams: connection(() => teamIds.map((id) => byId(teams, id))) });
  const addIssue = ({ state = "Next", ...input }) => {
    const team = byId(teams, input.teamId) ?? teams[0];
    const issue = insert(
      issues,
      { priority: 0, ...input },
      {
        team,
        identifier: `${team.key}-${issues.length + 1}`,
        // Linear keeps a document, and gives back its own Markdown for it.
        description: input.description?.replaceAll("_", "\\_"),
        project: "projectId" in input ? byId(projects, input.projectId) : projects[0],
        state: byId(states, input.stateId) ?? stateNamed(team, state),
        labels: connection(() => labels.filter(({ id }) => input.labelIds?.includes(id))),
        inverseRelations: connection(() => relations.filter(({ relatedIssueId }) => relatedIssueId === issue.id)),
      },
    );
    issue.history = [issue.state.name];
    return issue;
  };
  const edit = (issue, { state, ...fields }) => {
    Object.assign(issue, fields, { updatedAt: now() }, state && { state: stateNamed(issue.team, state) });
    if (state) issue.history.push(state);
  };
  const addRelation = (input) => insert(relations, input, { issue: byId(issues, input.issueId) });
  const addComment = (input) =>
    insert(comments, { user: { name: "Owner", app: false }, ...input }, { issue: byId(issues, input.issueId) });
  const changing = (change) => (args) => {
    if ((args.ids ?? args.input.issues ?? []).length > 50) throw refuse("at most 50");
    change(args.input, args.ids);
    return { success: true };
  };
  const rootValue = {
    ...Object.fromEntries(
      Object.entries({ teams, projects, issues, comments, workflowStates: states, issueLabels: labels }).map(
        ([name, items]) => [name, connection(() => items)],
      ),
    ),
    issue: ({ id }) => byId(issues, id),
    projectCreate: changing(addProject),
    issueLabelCreate: changing((input) => insert(labels, input, { isGroup: false, team: byId(teams, input.teamId) })),
    issueRelationCreate: changing(addRelation),
    commentCreate: changing(addComment),
    issueBatchCreate: changing((input) => {
      for (const one of input.issues) requireNew(issues, one);
      for (const one of input.issues) addIssue(one);
    }),
    issueUpdate: ({ id, input: { stateId, ...fields } }) => {
      edit(byId(issues, id), { ...fields, state: byId(states, stateId)?.name });
      return { success: true };
    },
    issueBatchUpdate: changing(({ stateId }, ids) => {
      for (const id of ids) edit(byId(issues, id), { state: byId(states, stateId).name });
    }),
  };
  const service = await serve(async ({ headers, body }) => {
    if (headers.authorization !== KEY)
      return {
        status: 401,
        body: { errors: [{ message: "Authentication required", extensions: { code: "AUTHENTICATION_ERROR" } }] },
      };
    if (isTooComplex(body)) return { status: 400, body: { errors: [refuse("Query too complex")] } };
    return { body: await graphql({ schema, rootValue, source: body.query, variableValues: body.variables }) };
  });
  return Object.assign(service, {
    env: {
      LINEAR_API_KEY: KEY,
      LINEAR_API_URL: `${service.url}/graphql`,
      LINEAR_TEAM_ID: "",
      SLIPWAY_POLL_SECONDS: "0.3",
    },
    ...{ teams, projects, issues, comments, relations, labels, addProject, addIssue, edit },
    block: (blocker, blocked) => addRelation({ type: "blocks", issueId: blocker.id, relatedIssueId: blocked.id }),
    comment: (issue, body, more) => addComment({ issueId: issue.id, body, ...more }),
    said: (issue) => comments.filter((comment) => comment.issue === issue).map(({ body }) => body),
    titled: (title) => issues.find((issue) => issue.title.startsWith(title)),
  });
}

export const isMutation = ({ body }) => body.query.startsWith("mutation");
