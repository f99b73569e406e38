import { type JSX, render } from "preact";
import "./styles/index.css";
import { connection, server } from "./connection.ts";
import { isReport, useEvent } from "./data.ts";
import { Report } from "./evidence/report.tsx";
import { here } from "./place.ts";
import { Run } from "./run.tsx";
import { Runs } from "./runs.tsx";

const TROUBLE = {
  connected: "",
  lost: "The dashboard is not answering. Runs go on without it, and this page reconnects when it is back.",
  locked: "The dashboard has been started anew. Open the link that it printed.",
};

function Page(): JSX.Element {
  useEvent(window, "hashchange");
  useEvent(server, "change");
  const { project, run } = here();
  return (
    <>
      <header class="bar">
        <nav aria-label="Breadcrumb">
          <span class="brand">
            <svg viewBox="0 0 24 24" aria-hidden="true">
              <rect width="24" height="24" rx="6" />
              <path d="M5 8l14 5M5 13l14 5" />
            </svg>
            Slipway
          </span>
          {isReport ? <span>Evidence report</span> : <a href="#runs">Runs</a>}
          {run && <span class="clipped">{run}</span>}
        </nav>
        {!isReport && (
          <span class={`state ${connection === "connected" ? "good" : "warn"}`}>
            {connection === "connected" ? "Connected" : "Not connected"}
          </span>
        )}
        <p class="offline" role="status">
          {TROUBLE[connection]}
        </p>
      </header>
      <main>{isReport ? <Report /> : run ? <Run key={`${project}/${run}`} /> : <Runs />}</main>
    </>
  );
}

render(<Page />, document.getElementById("page") as HTMLElement);
