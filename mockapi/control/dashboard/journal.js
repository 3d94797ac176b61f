// Reading the journal: only what is new, and with the server doing the filtering, so that all of it is covered.

export const PAGE = 200;

export const emptyJournal = () => ({
  /** Those that are listed, oldest first, and the `size` that they are cut to. */
  entries: [],
  size: PAGE,
  /** The query that they were read with. Its `before` keeps the list at an old call. */
  view: "",
  before: null,
  /** The last call that the list was brought to. */
  visited: 0,
  /** How many calls there had been, and how many of those the server has dropped. */
  seen: 0,
  dropped: 0,
  /** The latest call that failed, however long ago. */
  failure: null,
  findings: [],
});

export async function readJournal(get, known, total, filters, chosen) {
  const isOutside = chosen !== known.visited && chosen <= total && !known.entries.some((it) => it.id === chosen);
  const before = chosen && isOutside ? (total - chosen >= PAGE / 2 ? chosen + PAGE / 2 : null) : known.before;
  const view = `${new URLSearchParams({ ...filters, ...(before && { before }) })}`;
  const isSameView = view === known.view && known.size === known.asked;
  const open = known.entries.find(isUnfinished);
  const after = !isSameView ? 0 : open ? open.id - 1 : known.seen;
  const journal = { ...known, view, before, visited: chosen, asked: known.size, seen: total };
  if (after < total) {
    const { requests, dropped } = await get(`/requests?after=${after}&last=${known.size}${view && `&${view}`}`);
    const fresh = requests.filter((entry) => entry.id <= total);
    Object.assign(journal, { dropped, entries: [...known.entries.filter((entry) => entry.id <= after), ...fresh].slice(-known.size) });
  }
  if (total > known.seen || (known.failure && isUnfinished(known.failure))) {
    const [{ requests }, { findings }] = await Promise.all([get("/requests?failed=true&last=1"), get("/report")]);
    Object.assign(journal, { failure: requests[0] ?? null, findings });
  }
  return journal;
}

const isUnfinished = (entry) => entry.answered_at === null;

export async function readExchange(get, known, id, total) {
  if (!id) return null;
  if (known?.id === id && known.answered_at) return known;
  return get(`/requests/${id}`).catch((error) => {
    if (error.status !== 404) throw error;
    return { id, missing: id > total ? "This sandbox has not had that many calls." : error.message };
  });
}
