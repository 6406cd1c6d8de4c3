// Coding agents put much that nobody typed into the user's messages. This tells the two apart.

export interface SortedMessage {
  /** What a person typed. Only this clears a value. */
  typed: string[];
  /** What a model wrote or a file held: summaries, notifications, reminders, attachments. */
  inserted: string[];
}

/** Tags that no other program would put around a person's words. */
const KNOWN_TAGS = String.raw`system-reminder|(?:task|subagent)[-_]notification|teammate-message|(?:local-command|bash)-std(?:out|err)`;
const KNOWN_TAG = new RegExp(String.raw`<(?:${KNOWN_TAGS})[\s>]`);
/** Agents add tags with each release, so from one of them any tag of several words that opens a line counts. */
const AGENT_TAG = new RegExp(
  String.raw`<(?:${KNOWN_TAGS})[\s>]|^<(?!command-|bash-input|user_query)(?:[a-z]+[-_][\w-]+|skill|channel|heartbeat)[\s>]`,
  'm',
);
/** After one of these, nothing more in the text was typed. */
const OPENER = new RegExp(
  `^(?:${[
    'This session is being continued from a previous conversation',
    'Another language model started to solve this problem',
    String.raw`\[SYSTEM NOTIFICATION`,
    String.raw`# AGENTS\.md instructions`,
    'Base directory for this skill:',
    String.raw`\w+ hook feedback:`,
    'Called the Read tool with the following input:',
    '--- Content from referenced files ---',
  ].join('|')})`,
  'm',
);
/** What follows one of these is the text of a command's, a skill's or an attached file. */
const ANNOUNCES_FILE =
  /^(?:<command-(?:name|message)>|Launching skill:|Called the Read tool with the following input:)/;
/** How Google's ADK, whatever model it uses, opens a message of what other agents said and their tools returned. */
const OTHER_AGENTS_WORK = /^For context:[^[]{0,1000}\[[^\]\n]{1,200}\] (?:said:|thought:|called tool|`)/;
/** The agent's own fixed wording. It clears nothing, and as untrusted text it would only hold honest work. */
const BOILERPLATE = [
  /^<system-reminder>\nAttribution for git commits(?:(?!<\/?system-reminder>)[^]){0,2000}<\/system-reminder>\s*$/,
  /^<(environment_context|local-command-caveat|turn_aborted)>(?:(?!<\/\1>)[^]){0,5000}<\/\1>\s*$/,
  /^(?:CRITICAL: Respond with TEXT ONLY|You are performing a CONTEXT CHECKPOINT COMPACTION)\./,
];

/** Inserted text may imitate a closing tag, so it reaches to the last one of its name. */
function endOfTag(text: string, start: number): number {
  const closing = `</${/^<([\w-]+)/.exec(text.slice(start, start + 100))?.[1]}>`;
  const at = text.lastIndexOf(closing);
  return at > start ? at + closing.length : text.length;
}

/** Everything from the first insertion to the end of the last counts as inserted. */
function split(text: string, tag: RegExp): [typed: string, inserted: string] {
  const tagged = text.search(tag);
  const opened = text.search(OPENER);
  if (tagged < 0 && opened < 0) return [text, ''];
  const start = Math.min(...[tagged, opened].filter((at) => at >= 0));
  const closed = start === tagged ? endOfTag(text, start) : text.length;
  const rest = text.slice(closed);
  const end = tag.test(rest) || OPENER.test(rest) ? text.length : closed;
  return [`${text.slice(0, start)}\n${text.slice(end)}`.trim(), text.slice(start, end)];
}

/** `blocks` are the texts of one message, and `before` is what came just ahead of it. */
export function sortMessage(blocks: string[], { isCodingAgent = true, before = '' } = {}): SortedMessage {
  if (OTHER_AGENTS_WORK.test(blocks.slice(0, 2).join('\n'))) return { typed: [], inserted: blocks };
  const sorted: SortedMessage = { typed: [], inserted: [] };
  blocks.forEach((block, at) => {
    if (isCodingAgent && BOILERPLATE.some((pattern) => pattern.test(block))) return;
    const isFile = ANNOUNCES_FILE.test(blocks[at - 1] ?? before);
    const [typed, inserted] = isFile ? ['', block] : split(block, isCodingAgent ? AGENT_TAG : KNOWN_TAG);
    if (typed) sorted.typed.push(typed);
    if (inserted) sorted.inserted.push(inserted);
  });
  return sorted;
}

const MENTION = /(?<!\S)@(?:"([^"\n]{1,500})"|([^\s"]{1,500}))/g;
const FILE = /^[.~]{0,2}\/.*[^/]$|\.[a-z][a-z\d]{0,7}$|(?:^|\/)(?:[A-Z]{4,}|[A-Z][a-z]+file)$|^[\w-]+:\w+:\/\//;
const NO_TEXT = /\.(?:png|jpe?g|gif|webp|mp3|wav)$/i;
/** A decorator, a version of a package, a domain or a framework's annotation. */
const NO_FILE =
  /[(@]|^[\w.-]+\.(?:com|org|net|io|dev)$|^(?:pytest|app|router|functools|abc|mock|click)\.\w{4,}(?:\.\w+)*$/;

/** Whether a prompt attaches a file, as `@notes.txt` does. A handle or a package such as `@types/node` is none. */
export function attachesFile(typed: string): boolean {
  return [...typed.matchAll(MENTION)].some(([, quoted, bare = '']) => {
    const name = (quoted ?? bare).replace(/#.*|(?<![.,;:!?)'`])[.,;:!?)'`]+$|'s$/, '');
    return !NO_TEXT.test(name) && (quoted !== undefined || (FILE.test(name) && !NO_FILE.test(name)));
  });
}
