// The first part of the page: the main findings, and what was recorded.
import { analysisOf, analysisSection } from "./analysis.js";
import { el } from "./dom.js";
import { findingList } from "./findings.js";
import { pauseTotals } from "./heap.js";
import { missing, wasRecorded } from "./missing.js";
import { report } from "./report.js";
import { counted, formatBytes, formatCount, formatTime } from "./units.js";
import { figureRow, note, section } from "./widgets.js";

function startDate() {
  const date = new Date(report.summary.start_unix_ms);
  const isKnown = date.getTime() > 0 && date.getUTCFullYear() < 10000;
  return isKnown ? `${date.toISOString().slice(0, 16).replace("T", " ")} UTC` : null;
}

export function headline() {
  const { program, first_time, last_time, threads } = report.summary;
  const length = formatTime(Math.max(0, last_time - first_time));
  const parts = [program && "Mono profile", startDate(), length, counted(threads, "thread")];
  return parts.flatMap((part) => (part ? [part.replaceAll(" ", "\u00a0")] : [])).join(" · ");
}

function recordedFigures() {
  const { summary } = report;
  const pauses = pauseTotals();
  const setApart = pauses.atExit ? `and ${formatCount(pauses.atExit)} at exit` : undefined;
  /** @type {[label: string, count: number, option: string, detail?: string][]} */
  const kinds = [
    ["Calls", summary.calls, "calls"],
    ["Samples", summary.samples, "sample"],
    ["Allocations", summary.allocations, "alloc", formatBytes(summary.allocated_bytes)],
    ["Pauses", pauses.count, "gc", setApart],
    ["Heap shots", summary.heapshots, "heapshot"],
    ["Exceptions", summary.exceptions_thrown, "exception"],
    ["Lock waits", summary.lock_contentions, "monitor"],
  ];
  return figureRow(
    kinds.map(([label, count, option, detail]) =>
      count || (option === "gc" && summary.collections) || wasRecorded(option)
        ? { label, value: formatCount(count), detail }
        : { label, value: "–", detail: `record with ${option}` },
    ),
  );
}

function logFacts() {
  const { summary } = report;
  const platform = [summary.system, summary.architecture, `${summary.pointer_size * 8}-bit`];
  const facts = [
    ["Profiler options", summary.options ?? "Not recorded in this data version"],
    ["Platform", platform.filter(Boolean).join(", ")],
    ["Size", `${formatBytes(summary.bytes)} uncompressed, ${counted(summary.events, "event")}`],
    ["Data version", String(summary.data_version)],
    ["Read by", `libmprof ${summary.reader_version}`],
  ];
  const entries = facts.flatMap(([term, fact]) => [el("dt", {}, term), el("dd", {}, fact)]);
  return el("dl", { class: "card facts" }, ...entries);
}

export function overviewPanel() {
  const byTime = analysisOf("self");
  const meaning =
    "Self and Share are running time. Total adds callees, waiting, collecting and compiling, " +
    "as the call tree's metric “Time” does.";
  const explained = byTime && { ...byTime, notes: [meaning, ...byTime.notes] };
  const hottest = [explained, analysisOf("samples")];
  return [
    section("Main findings", findingList() ?? missing("anything")),
    section(
      "What was recorded",
      recordedFigures(),
      note("But for the pauses, these count the whole log, unfiltered and with Mono's wrappers."),
    ),
    ...hottest.map((analysis) => analysis && analysisSection(analysis)),
    section("The log", logFacts()),
  ];
}
