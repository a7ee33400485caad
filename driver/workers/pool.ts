/** Hands jobs to worker processes, and replaces the workers that die. Every job that it takes on is settled. */
import { CompileError, UsageError } from "../../pipeline/diagnostic.ts";
import { entriesFolder } from "../cache/location.ts";
import { Trimmer } from "../cache/trimmer.ts";
import { sweepDrafts } from "../files/drafts.ts";
import { Backlog, type Task, Ticket } from "./backlog.ts";
import { explainLoss, type Failure, fromFailure, type Job, type Loss, type Order, type Report } from "./protocol.ts";
import type { Settings } from "./settings.ts";
import { WorkerProcess } from "./worker_process.ts";

/** A worker, as its pool sees it. */
interface Member {
  readonly process: WorkerProcess;
  /** What it has been sent. It is at work on the first, unless it holds answers back. */
  readonly tasks: (Task & { readonly folders: readonly string[] })[];
  /** A task that killed the worker before it, to be tried first, and step by step. */
  retry?: Task;
  /** Whether its first task is that retry. */
  retrying?: boolean;
  ready?: boolean;
  /** Why it would not start. */
  refusal?: Failure;
  /** Whether it was killed on purpose. */
  dismissed?: boolean;
  /** The ticket whose input it has. */
  holds?: Ticket;
}

/** After this many kernels of one slice have each cost a worker, the rest of the input would most likely do so too. */
const maxLosses = 3;
/** This many workers in a row that die as they start are no accident. */
const maxFalseStarts = 3;
/** How long a cancelled job may run on. Most end by then, and a new worker would take longer to start. */
const cancelMilliseconds = 250;

/** Workers, which are started as there is work for them. */
export class Pool {
  private readonly members = new Set<Member>();
  private readonly backlog = new Backlog();
  private readonly trimmer: Trimmer | undefined;
  private readonly warned = new Set<string>();
  private readonly open = new Set<Ticket>();
  private starters: { resolve(): void; reject(reason: unknown): void }[] = [];
  /** How many workers it may have. That is fewer than asked for if the machine would not start more. */
  private room: number;
  private tickets = 0;
  private falseStarts = 0;
  private closed: { readonly reason: unknown } | undefined;

  /** @param depth How many tasks a worker may be sent at once, so that it need not wait. No priority overtakes them. */
  constructor(private readonly settings: Settings, private readonly depth = 1) {
    const { setup: { cacheDir }, cacheLimit, jobs } = settings;
    this.room = jobs;
    this.trimmer = cacheDir === undefined ? undefined : new Trimmer(cacheDir, cacheLimit);
  }

  /** Starts the first worker, which loads the plugins and checks the options. */
  start(): Promise<void> {
    this.hire();
    return new Promise((resolve, reject) => this.starters.push({ resolve, reject }));
  }

  /** Takes on a job. Its answers are a rejection if no worker will start, or if it is cancelled. */
  submit(job: Job, priority = 0): Ticket {
    const ticket = new Ticket(job, priority, this.tickets++);
    if (this.closed !== undefined) ticket.fail(this.closed.reason);
    else this.open.add(ticket);
    this.backlog.add({ ticket, slice: 0, losses: [] });
    this.dispatch();
    return ticket;
  }

  /** Gives a job this priority, if that is higher. */
  raise(ticket: Ticket, priority: number): void {
    this.backlog.raise(ticket, priority);
  }

  /** Gives up a job. */
  cancel(ticket: Ticket, reason: unknown): void {
    ticket.fail(reason);
    this.forget(ticket);
    const atWork = (): Member[] => [...this.members].filter(({ tasks }) => tasks[0]?.ticket === ticket);
    if (atWork().length > 0) setTimeout(() => atWork().forEach((member) => this.dismiss(member)), cancelMilliseconds);
  }

  /** Ends the workers, and leaves the cache within its limit. With `insist`, even if nothing was added to it. */
  async close(insist = false): Promise<void> {
    await Promise.all([this.endAll(new UsageError("the compiler has been closed")), this.trimmer?.finish(insist)]);
  }

  /** Ends everything as quickly as it can. */
  abort(reason: unknown): Promise<unknown> {
    this.trimmer?.stop();
    return this.endAll(reason);
  }

  private endAll(reason: unknown): Promise<unknown> {
    this.closed ??= { reason };
    this.failAll(reason);
    return Promise.all([...this.members].map((member) => this.dismiss(member)));
  }

  private failAll(reason: unknown): void {
    for (const starter of this.starters.splice(0)) starter.reject(reason);
    for (const ticket of this.open) {
      ticket.fail(reason);
      this.forget(ticket);
    }
  }

  private forget(ticket: Ticket): void {
    this.backlog.drop(ticket);
    this.open.delete(ticket);
  }

  private dismiss(member: Member): Promise<void> {
    member.dismissed = true;
    member.process.kill();
    return member.process.gone;
  }

  private warn(title: string): void {
    if (this.warned.has(title)) return;
    this.warned.add(title);
    this.settings.onWarning({ title, findings: [], help: [] });
  }

  private hire(retry?: Task): void {
    const process = new WorkerProcess(this.settings.setup, {
      report: (report) => this.hear(member, report),
      ended: (loss) => this.bury(member, loss),
    });
    const member: Member = { process, tasks: [], retry };
    this.members.add(member);
  }

  private dispatch(): void {
    if (this.closed !== undefined) return;
    const { backlog, members, depth } = this;
    let starting = 0;
    for (const member of members) {
      if (!member.ready && member.retry === undefined) starting++;
      if (!member.ready || member.dismissed) continue;
      // Near the end, a task is better left for whichever worker is free first.
      const wanted = backlog.size > 2 * depth * this.room ? depth : 1, orders: Order[] = [];
      if (member.tasks.length <= wanted >> 2) {
        while (backlog.size > 0 && member.tasks.length < wanted) {
          orders.push(this.assign(member, backlog.take(member.holds)!));
        }
      }
      if (orders.length > 0) member.process.send(orders);
      member.process.setBusy(member.tasks.length > 0);
    }
    for (; starting < backlog.size && members.size < this.room; starting++) this.hire();
    if (this.open.size > 0) return;
    this.room = this.settings.jobs;
    this.trimmer?.rest();
  }

  private assign(member: Member, task: Task): Order {
    const { ticket, slice, losses, suspect: narrate = false } = task,
      { key, abandoned } = ticket,
      job = ticket.job!,
      { input } = job;
    const order = { job: member.holds === ticket ? undefined : job, slice, key, losses, abandoned, narrate };
    member.holds = ticket;
    member.tasks.push({ ...task, folders: "folder" in input ? [input.folder, input.drafts ?? input.folder] : [] });
    return order;
  }

  private hear(member: Member, report: Report): void {
    if (member.dismissed) return;
    switch (report.kind) {
      case "log":
        return this.settings.print(report.text);
      case "warning":
        return this.warn(report.text);
      case "refused":
        member.refusal = report.failure;
        return;
      case "step":
        return;
      case "ready":
        member.ready = true;
        this.falseStarts = 0;
        member.retrying = member.retry?.ticket.settled === false;
        if (member.retrying) member.process.send([this.assign(member, member.retry!)]);
        member.retry = undefined;
        for (const starter of this.starters.splice(0)) starter.resolve();
        break;
      case "more": {
        const [{ ticket }] = member.tasks;
        if (ticket.key !== undefined) return;
        [ticket.key, ticket.slices] = [report.key, report.slices];
        for (let slice = report.slices - 1; slice > 0; slice--) this.backlog.add({ ticket, slice, losses: [] });
        break;
      }
      case "answer": {
        const { ticket, slice } = member.tasks.shift()!;
        member.retrying = false;
        this.trimmer?.count(report.answer.stored);
        ticket.answer(slice, report.answer);
        if (ticket.settled) this.forget(ticket);
      }
    }
    this.dispatch();
  }

  private bury(member: Member, loss: Loss): void {
    const { tasks, retry, process: { pid } } = member, { cacheDir } = this.settings.setup;
    this.members.delete(member);
    if (pid !== undefined && tasks.length > 0) {
      for (const folder of new Set(tasks.flatMap(({ folders }) => folders))) sweepDrafts(folder, pid);
      if (cacheDir !== undefined) sweepDrafts(entriesFolder(cacheDir), pid);
    }
    const culprit = member.dismissed ? undefined : tasks.shift();
    for (const task of retry ? [retry] : tasks.reverse()) this.backlog.add({ ...task, suspect: true });
    if (!member.ready && !member.dismissed) this.failToStart(member, loss);
    // A worker may be killed from outside, or burdened by earlier jobs, and a fresh one shows whether this task is to
    // blame. A kernel that took too long leaves no doubt, as no answer is held back while one is compiled.
    const certain = member.retrying || (loss.cause === "time" && (loss.kernel >= 0 || loss.stage === "open"));
    if (culprit !== undefined) this.retry(culprit, certain ? loss : null);
    this.dispatch();
  }

  private retry(task: Task, loss: Loss | null): void {
    const { ticket, slice, losses } = task;
    if (ticket.settled) return;
    if (loss?.kernel === -1) {
      const { input } = ticket.job!;
      const failure = explainLoss(loss, this.settings.setup, "path" in input ? input.path : input.name);
      ticket.answer(slice, { failure, stored: 0 });
      return this.forget(ticket);
    }
    if (loss !== null && losses.push(loss) >= maxLosses) ticket.abandoned = true;
    this.hire({ ...task, suspect: true });
  }

  private failToStart({ refusal }: Member, loss: Loss): void {
    const { setup } = this.settings, others = [...this.members].filter(({ dismissed }) => !dismissed);
    const title = `a worker could not start (${loss.detail ?? `out of ${loss.cause}`})`;
    const lacksResources = refusal === undefined && loss.stage === "start";
    if (lacksResources && ++this.falseStarts < maxFalseStarts) return this.hire();
    if (others.some(({ ready }) => ready || lacksResources)) {
      this.room = others.length;
      return this.warn(`${title}, so fewer are used`);
    }
    this.failAll(
      lacksResources
        ? new CompileError("host", { title, findings: [], help: [] })
        : fromFailure(refusal ?? explainLoss(loss, setup, setup.plugins.join(", "))),
    );
  }
}
