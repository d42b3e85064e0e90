export interface ChatRequest {
  model: string;
  prompt: string;
  maxTokens: number;
}

/** A place that runs reasoning models. */
export interface Endpoint {
  /** All that shapes its replies besides the request. Part of the cache's key. */
  identity: string;
  /** Kept out of error messages. */
  secret?: string;
  send(request: ChatRequest, signal: AbortSignal): Promise<Response>;
}

export interface OpenAiSettings {
  /** The base address, ending in `/v1`. */
  url: string;
  key?: string;
  /** Further fields for each request, such as `temperature`. */
  fields?: Record<string, unknown>;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

/**
 * vLLM, SGLang, llama.cpp or a hosted API. Replies are streamed: a long trace takes minutes, which proxies and Node's
 * own fetch would not wait for in silence.
 */
export function openAiEndpoint({ url, key, fields = {}, fetch: send = fetch }: OpenAiSettings): Endpoint {
  const address = new URL(url);
  address.pathname = `${address.pathname.replace(/(?:\/chat\/completions)?\/?$/, "") || "/v1"}/chat/completions`;
  let limitField = "max_tokens";

  const post = ({ model, prompt, maxTokens }: ChatRequest, signal: AbortSignal): Promise<Response> =>
    send(address.href, {
      method: "POST",
      headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
      body: JSON.stringify({
        stream: true,
        stream_options: fields.stream === false ? undefined : { include_usage: true },
        ...fields,
        model,
        messages: [{ role: "user", content: prompt }],
        [limitField]: maxTokens,
      }),
      // Item text goes only where the operator said.
      redirect: "manual",
      signal,
    });

  return {
    identity: JSON.stringify([address.href, fields]),
    secret: key,
    async send(request, signal) {
      const usedOldName = limitField === "max_tokens";
      const response = await post(request, signal);
      if (response.status !== 400 || !usedOldName) return response;
      // OpenAI's reasoning models take only the newer name, which some other servers ignore.
      const complaint = await response.text();
      if (!/unsupported/i.test(complaint) || !complaint.includes("max_completion_tokens"))
        return new Response(complaint, { status: 400 });
      limitField = "max_completion_tokens";
      return post(request, signal);
    },
  };
}

/** The part of Cloudflare's `[ai]` binding that is used. */
export interface AiBinding {
  run(model: string, inputs: object, options: { returnRawResponse: true; signal: AbortSignal }): Promise<unknown>;
}

export function workersAiEndpoint(ai: AiBinding, fields: Record<string, unknown> = {}): Endpoint {
  return {
    identity: JSON.stringify(["Workers AI", fields]),
    send({ model, prompt, maxTokens }, signal) {
      const inputs = { stream: true, ...fields, messages: [{ role: "user", content: prompt }], max_tokens: maxTokens };
      return ai.run(model, inputs, { returnRawResponse: true, signal }) as Promise<Response>;
    },
  };
}
