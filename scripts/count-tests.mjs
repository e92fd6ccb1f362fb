// Prints `N passed, N failed` from the JSON report that vitest wrote. Fails if no test passed.
import { readFileSync } from "node:fs";

const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { numPassedTests: passed, numFailedTests: failed, numPendingTests: skipped } = report;

const skippedPart = skipped > 0 ? `, ${skipped} skipped` : "";
console.log(`${passed} passed, ${failed} failed${skippedPart}`);

if (passed === 0) process.exitCode = 1;
