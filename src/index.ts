export { type ClaudeCodeOptions, ClaudeCodeProvider } from "./agents/claude/provider.ts";
export { type MockHandlers, MockProvider } from "./agents/mock-provider.ts";
export type { Output } from "./agents/outputs.ts";
export {
  type AgentEvent,
  type AgentRequest,
  type AgentResult,
  type Provider,
  ProviderError,
} from "./agents/provider.ts";
export type { Errand } from "./core/errands.ts";
export { UsageError } from "./core/errors.ts";
export type { Event } from "./core/events.ts";
export type { Instruction } from "./core/instructions.ts";
export type { Closing, Outcome, RunSummary } from "./core/outcome.ts";
export type { Person } from "./core/person.ts";
export type { RunState } from "./core/state.ts";
export type { Criterion, Finding, Plan, Question, Task } from "./core/work.ts";
export type { BuildInput } from "./engine/open-run.ts";
export { type Across, type AcrossOptions, acrossProjects } from "./operations/across/across.ts";
export { type Portfolio, type PortfolioOptions, portfolio } from "./operations/across/portfolio.ts";
export type { BriefInput } from "./operations/brief.ts";
export type { Advice, Consultation } from "./operations/consult.ts";
export type { PlanInput, RalphInput, SprintInput } from "./operations/goals.ts";
export { Orchestrator, type OrchestratorOptions, type SittingOptions } from "./operations/orchestrator.ts";
export type { QaOutcome } from "./operations/qa/conclude.ts";
export type { QaInput } from "./operations/qa/open.ts";
export type { RoadmapInput } from "./operations/roadmap.ts";
export type { FeatureReport } from "./report/feature.ts";
export { renderReport } from "./report/markdown.ts";
export type { Report } from "./report/report.ts";
export { type UsageReport, type UsageRow, type UsageScope, usageReport } from "./report/usage.ts";
export { openPullRequest, watchPullRequest } from "./sources/trackers/github/index.ts";
export { loadConfig } from "./store/config/load.ts";
export type { Config } from "./store/config/types.ts";
