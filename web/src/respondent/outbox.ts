import type { Reply } from "./connection";
import type { DeviceStore } from "./device-store";
import { type Draft, randomHex } from "./page-data";

export interface Edit extends Draft {
  action: string;
  device: string;
}

interface Item {
  page: string;
  edit: Edit & { id: string };
}

const MOST_EDITS = 100;
/** Small enough to get through a poor connection in one try. */
const MOST_CHARACTERS = 40_000;

/** Edits stay here, on the device, until the server confirms that they are on its disk. Any tab sends them. */
export class Outbox {
  private sending?: Promise<void>;
  private added = 0;

  constructor(
    private store: DeviceStore,
    private send: (body: object) => Promise<Reply>,
    private report: (news: string) => void,
  ) {}

  add(page: string, edit: Edit): void {
    const id = randomHex(8);
    this.store.set(`out:${Date.now()}:${String(this.added++).padStart(6, "0")}:${id}`, {
      page,
      edit: { id, ...edit },
    });
    this.empty();
  }

  /** Resolves once nothing is left to send. */
  empty(): Promise<void> {
    this.sending ??= Promise.resolve().then(() => this.sendAll());
    return this.sending;
  }

  private async sendAll(): Promise<void> {
    let most = MOST_EDITS;
    for (let batch = this.next(most); batch.size; batch = this.next(most)) {
      this.report("saving");
      const items = [...batch.values()];
      const { error, late } = await this.send({ page: items[0].page, edits: items.map((item) => item.edit) });
      if (error && items.length > 1) {
        // One edit that is refused must not take the others with it.
        most = 1;
        continue;
      }
      for (const name of batch.keys()) this.store.remove(name);
      this.report(error ?? (late ? "late_edits" : "saved"));
    }
    this.sending = undefined;
  }

  private next(most: number): Map<string, Item> {
    const batch = new Map<string, Item>();
    let [page, size] = ["", 0];
    for (const name of this.store.names("out:")) {
      const item = this.store.get<Item>(name);
      if (!item) continue;
      if (batch.size && (item.page !== page || batch.size >= most || size > MOST_CHARACTERS)) break;
      batch.set(name, item);
      page = item.page;
      size += JSON.stringify(item).length;
    }
    return batch;
  }
}
