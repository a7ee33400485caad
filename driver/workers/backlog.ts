/** The jobs that a pool has taken on, and the order in which their slices are handed out. */
import { Heap } from "./heap.ts";
import type { Answer, Job, Loss } from "./protocol.ts";

/** A slice of a job. */
export interface Task {
  readonly ticket: Ticket;
  readonly slice: number;
  readonly losses: Loss[];
  /** Whether a worker has died while it had this task, so that it is to be reported step by step. */
  readonly suspect?: boolean;
}

/** A job that has been submitted. */
export class Ticket {
  /** The slices' answers in order, or the first one that is about the whole input. */
  readonly answers: Promise<readonly Answer[]>;
  /** The slices that no worker has, last first. */
  waiting: Task[] = [];
  /** What the first slice found: how many there are, and the input's key. */
  slices = 1;
  key: string | undefined;
  abandoned = false;
  settled = false;
  /** Hears what share of the slices is done, but for the last. */
  onProgress?: (share: number) => void;
  private readonly received: Answer[] = [];
  private count = 0;
  private resolve!: (answers: readonly Answer[]) => void;
  private reject!: (reason: unknown) => void;

  /** @param job Dropped when the ticket is settled, as it may hold a large input. */
  constructor(public job: Job | undefined, public priority: number, readonly number: number) {
    this.answers = new Promise((resolve, reject) => [this.resolve, this.reject] = [resolve, reject]);
  }

  /** Takes the answer for a slice. */
  answer(slice: number, answer: Answer): void {
    if (this.settled) return;
    this.received[slice] = answer;
    if (answer.outcomes === undefined) this.resolve([answer]);
    else if (++this.count === this.slices) this.resolve(this.received);
    else return this.onProgress?.(this.count / this.slices);
    this.settle();
  }

  /** Ends it with no answer. */
  fail(reason: unknown): void {
    this.reject(reason);
    this.settle();
  }

  private settle(): void {
    this.settled = true;
    this.job = undefined;
  }
}

/** A ticket's place in the queue. It is void once the ticket has another priority, or nothing waiting. */
interface Place {
  readonly ticket: Ticket;
  readonly priority: number;
}

/** The tasks that wait for a worker: the highest priority first, and among equals the oldest job. */
export class Backlog {
  /** How many there are. */
  size = 0;
  private readonly places = new Heap<Place>((a, b) =>
    a.priority === b.priority ? a.ticket.number < b.ticket.number : a.priority > b.priority
  );

  /** Adds a task, ahead of the others of its ticket. */
  add(task: Task): void {
    const { ticket } = task;
    if (ticket.settled) return;
    this.size++;
    if (ticket.waiting.push(task) === 1) this.places.push({ ticket, priority: ticket.priority });
  }

  /** Gives a ticket this priority, if that is higher. */
  raise(ticket: Ticket, priority: number): void {
    if (priority <= ticket.priority) return;
    ticket.priority = priority;
    if (ticket.waiting.length > 0) this.places.push({ ticket, priority });
  }

  /** Removes a ticket's tasks. */
  drop(ticket: Ticket): void {
    this.size -= ticket.waiting.length;
    ticket.waiting = [];
  }

  /** Removes the next task. A worker keeps to the input that it `holds` open, unless something is more urgent. */
  take(holds?: Ticket): Task | undefined {
    for (let place = this.places.top; place !== undefined; this.places.pop(), place = this.places.top) {
      const { ticket, priority } = place;
      if (ticket.waiting.length === 0 || ticket.priority !== priority) continue;
      this.size--;
      return (holds?.waiting.length && holds.priority >= priority ? holds : ticket).waiting.pop();
    }
  }
}
