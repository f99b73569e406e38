// Import this in a test that serves the dashboard or writes an HTML report. Other tests do not pay for the bundle.
import { beforeAll } from "vitest";
import { bundlePage } from "../../scripts/bundle-page.mjs";

beforeAll(() => bundlePage(process.env.TEST_BUILD));
