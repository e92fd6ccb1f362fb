// Searches what was said in sessions. ripgrep picks the sessions, and only their logs are read.
import { setImmediate } from "node:timers/promises";
import { errnoOf } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { SearchMatch } from "../../contract/search.ts";
import type { Summary } from "../../store/summary.ts";
import { runRipgrep, spawnRipgrep } from "../../workspace/processes/ripgrep.ts";
import type { Api, CallContext } from "../api.ts";
import { findMatch } from "./find-match.ts";
import { readSpeech } from "./speech.ts";
import { getSpeechFileName, hasSpeechFile, writeSpeechFile } from "./speech-file.ts";
import { parseWords, type Word } from "./words.ts";

/** Few enough for a command line, and for a full page to spare the older sessions. */
const SESSIONS_PER_BATCH = 2000;

export interface FoundSession {
  summary: Summary;
  match: SearchMatch;
}

interface Candidate {
  summary: Summary;
  /** Its speech file, from the folder of all sessions. With none, its log has to be read. */
  file?: string;
}

/** Yields those of `summaries` whose conversation has every word of `text`, in their order. */
export async function* searchConversations(
  { api, getAbortSignal }: CallContext,
  summaries: readonly Summary[],
  text: string,
): AsyncGenerator<FoundSession> {
  let words = parseWords(text);
  const signal = getAbortSignal();

  for (let start = 0; start < summaries.length; start += SESSIONS_PER_BATCH) {
    const batch = summaries.slice(start, start + SESSIONS_PER_BATCH);
    let candidates = await prepareCandidates(api, batch, signal);

    for (const word of words) {
      const kept = await keepWithWord(api, candidates, word, signal);

      // A word that rules out most sessions goes first from now on, which spares the other passes.
      if (kept.length < candidates.length / 2) words = [word, ...words.filter((w) => w !== word)];
      candidates = kept;
    }

    for (const { summary } of candidates) {
      const match = findInLog(api, summary, words);
      if (match) yield { summary, match };
      await takeBreak(signal);
    }
  }
}

/** Gives each session a current speech file, where one can be written. */
async function prepareCandidates(
  { store }: Api,
  summaries: readonly Summary[],
  signal: AbortSignal,
): Promise<Candidate[]> {
  const candidates: Candidate[] = [];

  for (const summary of summaries) {
    const { id } = summary.session;
    const dir = store.sessionDir(id);
    const name = getSpeechFileName(summary);

    // A log that could not be read has no stamp to name the file for.
    if (summary.log === "") {
      candidates.push({ summary });
      continue;
    }

    let hasFile = hasSpeechFile(dir, name);
    if (!hasFile) {
      hasFile = writeSpeechFile(dir, name);
      await takeBreak(signal);
    }
    candidates.push({ summary, file: hasFile ? `${id}/${name}` : undefined });
  }
  return candidates;
}

/** Leaves out the sessions whose speech file lacks the word. */
async function keepWithWord(
  { store, env }: Api,
  candidates: Candidate[],
  { pattern }: Word,
  signal: AbortSignal,
): Promise<Candidate[]> {
  // With no file to search, ripgrep would search the folder.
  const files = candidates.flatMap(({ file }) => file ?? []);
  if (files.length === 0) return candidates;

  // Asked this way round, a file that another search has just replaced rules nothing out.
  const flags = ["--files-without-match", "--ignore-case", "--text", "--encoding=none"];
  const lacking = new Set<string | undefined>();
  const { timedOut, error } = await runRipgrep(
    {
      args: [...flags, `--regexp=${pattern.source}`, "--", ...files],
      cwd: store.sessionsDir,
      signal,
      record: /([^\0]*)\0/gy,
      onRecord([, file]) {
        lacking.add(file);
        return true;
      },
    },
    (args, cwd) => spawnRipgrep(args, cwd, env),
  );

  if (timedOut) throw new Refusal("internal", "The search took too long. Narrow it to a folder.");
  if (error) throw new Refusal("internal", `The search failed: ${error}`);
  return candidates.filter(({ file }) => !lacking.has(file));
}

function findInLog({ store }: Api, { session }: Summary, words: Word[]): SearchMatch | undefined {
  try {
    return findMatch(readSpeech(store.sessionDir(session.id)), words);
  } catch (error) {
    // The session has just been deleted, or the list shows why its log cannot be read.
    if (errnoOf(error) === undefined) throw error;
    return undefined;
  }
}

/** Lets other requests run, and ends a search that nobody waits for any more. */
async function takeBreak(signal: AbortSignal): Promise<void> {
  await setImmediate();
  signal.throwIfAborted();
}
