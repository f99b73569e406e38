// Every operation that Slipway sends to Linear. A query may cost 10,000 points, and a connection multiplies its fields
// by `first`, which is what keeps the pages of issues and relations small.

const PAGE = "pageInfo { hasNextPage endCursor }";
const RELATIONS = `nodes { type issue { id state { type } } } ${PAGE}`;
const ISSUE = `id identifier title description priority updatedAt archivedAt trashed team { id } state { type }
  labels(first: 1) { nodes { name } } inverseRelations(first: 10) { ${RELATIONS} }`;

/** In each, the list is called `page`. */
export const QUERIES = {
  teams: `query Teams($after: String) { page: teams(first: 100, after: $after) { nodes { id key name } ${PAGE} } }`,
  states: `query States($team: ID!, $after: String) {
    page: workflowStates(first: 100, after: $after, filter: { team: { id: { eq: $team } } }) { nodes { id type position } ${PAGE} } }`,
  labels: `query Labels($after: String) {
    page: issueLabels(first: 250, after: $after) { nodes { id name isGroup team { id } } ${PAGE} } }`,
  projects: `query Projects($filter: ProjectFilter!, $after: String) {
    page: projects(first: 10, after: $after, filter: $filter, includeArchived: true) {
      nodes { id name content trashed teams(first: 1) { nodes { id } } } ${PAGE} } }`,
  issues: `query Issues($filter: IssueFilter!, $first: Int = 100, $after: String) {
    page: issues(first: $first, after: $after, filter: $filter, includeArchived: true) { nodes { ${ISSUE} } ${PAGE} } }`,
  comments: `query Comments($filter: CommentFilter!, $first: Int = 250, $after: String) {
    page: comments(first: $first, after: $after, filter: $filter) {
      nodes { id body createdAt updatedAt issue { id } user { name app } botActor { type } } ${PAGE} } }`,
  relations: `query Relations($id: String!, $after: String) {
    issue(id: $id) { page: inverseRelations(first: 250, after: $after) { ${RELATIONS} } } }`,
};

export const MUTATIONS = {
  createIssues: `mutation CreateIssues($issues: [IssueCreateInput!]!) {
    issueBatchCreate(input: { issues: $issues }) { success } }`,
  editIssue: `mutation EditIssue($id: String!, $input: IssueUpdateInput!) {
    issueUpdate(id: $id, input: $input) { success } }`,
  moveIssues: `mutation MoveIssues($ids: [UUID!]!, $state: String!) {
    issueBatchUpdate(ids: $ids, input: { stateId: $state }) { success } }`,
};

export type Entity = "Project" | "IssueLabel" | "IssueRelation" | "Comment";

/** So many creations in one request, with the variables `i0`, `i1` and so on. */
export function creation(entity: Entity, count: number): string {
  const names = Array.from({ length: count }, (_, index) => `i${index}`);
  const field = `${entity.replace(/^./, (letter) => letter.toLowerCase())}Create`;
  const variables = names.map((name) => `$${name}: ${entity}CreateInput!`).join(", ");
  const calls = names.map((name) => `${name}: ${field}(input: $${name}) { success }`).join(" ");
  return `mutation Create${entity}s(${variables}) { ${calls} }`;
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface RelationNode {
  type: string;
  issue: { id: string; state: { type: string } };
}

export interface IssueNode {
  id: string;
  identifier: string;
  title: string;
  description: string | null;
  /** 0 is none. */
  priority: number;
  updatedAt: string;
  archivedAt: string | null;
  trashed: boolean | null;
  team: { id: string };
  state: { type: string };
  labels: { nodes: Array<{ name: string }> };
  inverseRelations: Page<RelationNode>;
}

export interface Nodes {
  teams: { id: string; key: string; name: string };
  states: { id: string; type: string; position: number };
  labels: { id: string; name: string; isGroup: boolean; team: { id: string } | null };
  projects: {
    id: string;
    name: string;
    content: string | null;
    trashed: boolean | null;
    teams: { nodes: Array<{ id: string }> };
  };
  issues: IssueNode;
  comments: {
    id: string;
    body: string;
    createdAt: string;
    updatedAt: string;
    issue: { id: string } | null;
    /** `app` is set for an agent that is installed in the workspace. */
    user: { name: string; app: boolean } | null;
    botActor: { type: string } | null;
  };
  relations: RelationNode;
}
