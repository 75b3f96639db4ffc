import { keepNote } from "../../src/store/memory/keep.ts";
import { openStore } from "../../src/store/open-store.ts";
import { type Figure, limited, median, type Rig } from "./rig.ts";

const [NOTES, WORDS, FILES, ROUNDS, MOST_MS] = [100_000, 20_000, 200, 21, 50];

let seed = 1;
function random(): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** Made-up words, by rank: one to four syllables, or two of 3,000 characters. */
const english = (rank: number): string =>
  [...rank.toString(16)].map((digit) => `${"bcdfghjklmnprtvz"[Number.parseInt(digit, 16)]}o`).join("");
const chinese = (rank: number): string =>
  String.fromCharCode(0x4e00 + (rank % 3_000), 0x4e00 + ((rank * 7 + Math.floor(rank / 3_000)) % 3_000));

/** By Zipf's law, a word's frequency is the inverse of its rank. */
function sentence(word: (rank: number) => string, space: string): string {
  return Array.from({ length: 8 + random() * 16 }, () => word(Math.floor(WORDS ** random()))).join(space);
}

const QUERIES = {
  "a rare word": english(9_000),
  "the commonest word": english(1),
  "the three commonest words": [1, 2, 3].map(english).join(" "),
  "twelve words of all ranks": Array.from({ length: 12 }, (_, i) => english(2 ** i)).join(" "),
  "forty words of all ranks": Array.from({ length: 40 }, (_, i) => english(1 + i ** 2)).join(" "),
  "a rare Chinese word": chinese(3_000),
  "the commonest Chinese word": chinese(1),
  "a Chinese phrase and an English word": `${[1, 5, 40, 300].map(chinese).join("")} ${english(20)}`,
};

/** One note in three is Chinese, and one in four names a file, which a search must then look at for staleness. */
async function fill(rig: Rig): Promise<void> {
  rig.commit(Object.fromEntries(Array.from({ length: FILES }, (_, i) => [`src/${i}.ts`, `// ${i}\n`])));
  const commits = [rig.shell("git rev-parse HEAD")];
  await rig.withPawl((pawl) => pawl.connect());
  const store = await openStore(rig.env.PAWL_HOME, undefined);
  for (let done = 0; done < NOTES; done += 10_000) {
    await store.register({ role: "owner", agent: null, surface: "library" }, async ({ db, now }) => {
      for (let i = done; i < done + 10_000; i++) {
        const files = i % 4 === 0 ? [`src/${Math.floor(random() * FILES)}.ts`] : [];
        await keepNote(db, {
          ...{ project: rig.project, goal: null, kind: "lesson", by: "agent", taughtIn: null },
          text: i % 3 === 0 ? sentence(chinese, "") : sentence(english, " "),
          source: { agent: "bench", goal: null, turn: null, finding: null },
          ...{ paths: files, seen: [{ files, commits, blobs: [] }], pinned: i % 5_000 === 0, at: now },
          ...{ uses: Number(i % 10 === 0), usedAt: now },
        });
      }
    });
  }
  await store.close();
}

export async function notes(rig: Rig): Promise<Figure[]> {
  await fill(rig);
  return rig.withPawl(async (pawl) => {
    if ((await pawl.noteList()).total !== NOTES) throw new Error("Not every note was kept.");
    const figures: Figure[] = [];
    for (const [name, words] of Object.entries(QUERIES)) {
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const start = performance.now();
        if ((await pawl.noteSearch({ words })).notes.length === 0) throw new Error(`Nothing has ${name}.`);
        times.push(performance.now() - start);
      }
      figures.push(limited(`100,000 notes: ${name}`, median(times), MOST_MS, " ms", 1));
    }
    return [...figures, { name: "the store", value: `${rig.shell('du -m "$PAWL_HOME/pawl.db" | cut -f1')} MB` }];
  });
}
