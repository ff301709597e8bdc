// The filters that the report was converted with.
import { report } from "./report.js";

const SWITCHES = ["mine", "raw-time"];

/** Each as its key and value. A switch that is off is no filter. */
const givenFilters = report.filters
  .map((option) => [option.split("=", 1)[0], option.replace(/^[^=]*=?/, "") || "yes"])
  .filter(([key, value]) => !SWITCHES.includes(key) || value !== "no");

/** @param {string} key */
export function filterValues(key) {
  return givenFilters.filter(([given]) => given === key).map(([, value]) => value);
}

/** Whether a method's own cost has that of callees which are hidden. */
export const hidesFrames = ["include", "exclude", "mine", "max-depth"].some(
  (key) => filterValues(key).length,
);

/** As they were typed. Empty if there are none. */
export const filterWords = givenFilters
  .map(([key, value]) => (SWITCHES.includes(key) ? `--${key}` : `--${key} ${value}`))
  .join(" ");
