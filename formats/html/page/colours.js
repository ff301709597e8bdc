// Which colour a method has in the flame graph: that of its assembly, or grey if it waits.
import { groupBy } from "./lists.js";
import { nameAt, report } from "./report.js";

const ASSEMBLY_COLOURS = 5;

/** The program comes first, then the assemblies with the most methods in the page. */
function colouredAssemblies() {
  const groups = [...groupBy(report.names, ([, assembly]) => nameAt(assembly))];
  const rank = (/** @type {[string, unknown[]]} */ [assembly, methods]) =>
    assembly === report.summary.program ? Number.MAX_SAFE_INTEGER : methods.length;
  return groups
    .filter(([assembly]) => assembly)
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, ASSEMBLY_COLOURS)
    .map(([assembly]) => assembly);
}

const coloured = colouredAssemblies();

/** @param {number} name Its index. */
export function colourClass(name) {
  const [, assembly, waits] = report.names[name];
  const index = coloured.indexOf(nameAt(assembly));
  return waits ? "waiting" : index < 0 ? "other" : `assembly-${index}`;
}

/** @returns {[kind: string, meaning: string][]} */
export function colourMeanings() {
  return [
    ...coloured.map((name, at) => /** @type {[string, string]} */ ([`assembly-${at}`, name])),
    ["other", "Other or unknown assembly"],
    ["waiting", "Waiting"],
  ];
}
