// What a storm came to, in figures.

/**
 * Every call that met an outage, with how long it `waited` from the outage's start at the earliest.
 * One that the returning database served is counted only up to that return.
 */
export function callsInOutages({ faults, journal }) {
  return faults.filter(({ outage }) => outage).flatMap(({ kind, outage: { from, to, probes } }) =>
    [...probes, ...journal.attempts]
      .filter(({ began, ended }) => began < to && ended > from)
      .map(({ path, status, isUnavailable, began, ended }) => ({
        kind,
        path,
        status,
        isUnavailable,
        isWithin: began >= from && ended <= to,
        waited: Math.round((isUnavailable ? ended : Math.min(ended, to)) - Math.max(began, from)),
      })),
  );
}

const tally = (items, key) => Object.entries(Object.groupBy(items, key)).sort().map(([name, group]) => `${name} ${group.length}`).join(", ");
const most = (numbers) => Math.round(numbers.reduce((a, b) => Math.max(a, b), 0));

export function report(storm) {
  const { journal, faults } = storm;
  const acknowledged = journal.writes.filter((write) => write.acknowledged);
  const unavailable = callsInOutages(storm).filter(({ isUnavailable }) => isUnavailable);
  return [
    `${acknowledged.length} writes acknowledged and ${journal.writes.length - acknowledged.length} refused in ${storm.seconds.toFixed(0)} s, in ${new Set(acknowledged.map(({ workspace }) => workspace)).size} workspaces`,
    `by domain: ${tally(acknowledged, ({ domain }) => domain)}`,
    `by interface: ${tally(acknowledged, ({ via }) => via.name)}`,
    `${journal.replayedRetries} retries answered with a replay; ${journal.sentToBoth} writes sent to both replicas at once`,
    `${journal.races.length} races: ${tally(journal.races, ({ name }) => name)}`,
    `${faults.length} faults: ${tally(faults, ({ kind }) => kind)}`,
    `${unavailable.length} answers of unavailable in outages, the slowest after ${most(unavailable.map(({ waited }) => waited))} ms`,
    `both replicas took writes again at most ${most(faults.map(({ recoveryMs }) => recoveryMs))} ms after a fault`,
  ];
}
