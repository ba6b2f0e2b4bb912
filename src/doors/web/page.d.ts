// What the server sends to the page. The records are the tools' own JSON, with what shapes.cpp adds to them.

type Status = "todo" | "doing" | "blocked" | "done" | "dropped";

interface Task {
  task: string;
  title: string;
  status: Status;
  priority: "high" | "normal" | "low";
  /** Its last sign of life. */
  at: string;
  /** Its needs that are still open. */
  waitsFor: string[];
  partOf?: { task: string; title: string };
  progress?: { closed: number; total: number };
  labels?: string[];
  /** Set if only another worktree has the task. */
  branch?: string;
  elsewhere?: { status: Status; branch: string; at: string };
  /** It is blocked, and its question has been answered since. */
  answered?: boolean;
  repo?: string;
}

/** A task, with the entry that says most about its status. */
interface NotedTask extends Task {
  note?: Entry;
}

interface Code {
  firstLine: number;
  lines: string[];
  omittedLines: number;
}

interface LinkedFile {
  path: string;
  state: "fresh" | "changed" | "missing" | "not_checked";
  was?: string;
  symbol?: string;
  lines?: string;
  isInDoubt: boolean;
  code?: Code;
}

interface Entry {
  id: string;
  at: string;
  /** The same instant, in the zone of the machine that holds the log. */
  local: string;
  /** Of an event that is no entry, its tool. */
  kind: string;
  body: string;
  files: LinkedFile[];
  /** The ids of other entries that its text names. */
  mentions: string[];
  /** The event's other fields. Anyone may have written them, so they can be of any type. */
  fields: Record<string, unknown>;
  task?: string;
  taskTitle?: string;
  supersededBy?: string;
  answeredBy?: string;
  retractedFor?: string;
  isElsewhere?: boolean;
  testRun?: string;
  repo?: string;
}

/** The first of a longer list. */
interface Some<Item> {
  items: Item[];
  total: number;
}

/** What every view shows around itself. It comes only when the stamp has changed. */
interface Pulse {
  stamp: string;
  name: string;
  branch: string;
  waiting: number;
  warnings: string[];
}

interface InboxData {
  questions: Some<Entry>;
  blocked: Some<NotedTask>;
  clashes: string[];
  doing: Some<Task>;
  latest: Entry[];
}

interface BoardData {
  columns: (Some<Task> & { status: Status })[];
  elsewhere: Some<Task>;
  labels: string[];
}

interface TaskData extends Task {
  body: string;
  labels: string[];
  needs: Task[];
  neededBy: Some<Task>;
  steps: Some<Task>;
  files: LinkedFile[];
  history: Some<Entry>;
}

interface Step extends Task {
  needs: string[];
  isOutside: boolean;
}

interface PlanData {
  task: Task;
  steps: Some<Step>;
}

interface Hit {
  id: string;
  kind: string;
  title: string;
  snippet: string;
  at: string;
  hasOwnTitle: boolean;
  status?: Status;
  task?: string;
  taskTitle?: string;
  supersededBy?: string;
  answeredBy?: string;
}

interface FilesData {
  path: string;
  inside: Some<{ path: string; isFolder: boolean }>;
  tasks: Some<Task>;
  entries: Some<Entry>;
  code?: Code;
}

interface Worktree {
  branch: string;
  path: string;
  isHere: boolean;
  tasks: Some<NotedTask>;
}

interface Stretch {
  from: number;
  to: number;
  text: string;
}

interface TimedTask extends Task {
  countedSeconds: number;
  unattendedSeconds: number;
  counted: Stretch[];
  unattended: Stretch[];
  wasOpened: boolean;
  wasClosed: boolean;
}

interface ReportData {
  name: string;
  author: string;
  zone: string;
  period: Stretch;
  opened: number;
  closed: number;
  countedSeconds: number;
  unattendedSeconds: number;
  elapsedSeconds: number;
  standup: {
    closed: Some<NotedTask>;
    doing: Some<NotedTask>;
    blocked: Some<NotedTask>;
    questions: Some<Entry>;
    decisions: Some<Entry>;
    followups: Some<Entry>;
    elsewhere: Some<NotedTask>;
  };
  tasks: Some<TimedTask>;
  /** The period's other entries, and the descriptions of the tasks that it opened. */
  record: Some<Entry>;
  /** The period so far, in steps of one day or more. */
  days: { date: string; from: number; to: number; events: number }[];
  entries: Record<string, number>;
  calls: Record<string, number>;
  warnings: string[];
}

/** What follows the `#` of the page's address. */
interface Place {
  view: string;
  query: Record<string, string>;
}

interface Drawn {
  title: string;
  content: Child;
}

type Child = Node | string | number | false | null | undefined | Child[];
