const LONGEST_DRAIN_MS = 1000;

/**
 * Reads a refused request's body to its end, and throws it away. The runtime closes a connection that has unread bytes,
 * and a caller that is still sending then sees a broken pipe in place of the refusal.
 */
export async function drain(body: ReadableStream): Promise<void> {
  await Promise.allSettled([body.pipeTo(new WritableStream(), { signal: AbortSignal.timeout(LONGEST_DRAIN_MS) })]);
}
