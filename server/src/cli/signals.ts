import { setImmediate } from "node:timers/promises";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

/** Puts off the signals that would end the process until some work is over. The work can ask whether one has come. */
export async function withSignalsHeld(work: (wasSignalled: () => Promise<boolean>) => Promise<void>): Promise<void> {
  let received: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => {
    received ??= signal;
  };
  const wasSignalled = async (): Promise<boolean> => {
    // Node hears of a signal when it polls, and it is sure to have done so between two of these.
    await setImmediate();
    await setImmediate();
    return received !== undefined;
  };
  for (const signal of ENDING_SIGNALS) process.on(signal, hold);
  try {
    await work(wasSignalled);
  } finally {
    await wasSignalled();
    for (const signal of ENDING_SIGNALS) process.off(signal, hold);
    // Windows can raise only some of them.
    if (received) process.kill(process.pid, process.platform === "win32" ? "SIGINT" : received);
  }
}
