const failure = (code, message, retryable = false) => ({ success: false, error: { code, message, retryable } });

/** Defines `window.abp`. A capability is `{description, inputSchema, run}`, and throws a RangeError for bad input. */
export function serveAbp(app, capabilities) {
  const running = new Map();
  const describe = (name) => {
    if (!Object.hasOwn(capabilities, name)) return null;
    const { description, inputSchema } = capabilities[name];
    return { name, description, inputSchema, available: true };
  };

  window.abp = {
    protocolVersion: '0.1',
    app,
    initialized: false,
    sessionId: null,

    async initialize() {
      Object.assign(this, { initialized: true, sessionId: `session-${Date.now()}` });
      const features = { notifications: false, progress: true, elicitation: true, dynamicCapabilities: false };
      return {
        sessionId: this.sessionId,
        protocolVersion: '0.1',
        app,
        capabilities: await this.listCapabilities(),
        features,
      };
    },
    async shutdown() {
      Object.assign(this, { initialized: false, sessionId: null });
    },
    listCapabilities: async () => Object.keys(capabilities).map(describe),
    describeCapability: async (name) => describe(name),
    supports: async (name) => ({ supported: describe(name) !== null, available: describe(name) !== null }),

    async call(name, params = {}, { callId, progressToken } = {}) {
      if (!this.initialized) return failure('NOT_INITIALIZED', 'Call initialize first.', true);
      if (!describe(name)) return failure('UNKNOWN_CAPABILITY', `There is no ${name}.`);
      const cancelled = new Promise((resolve) => running.set(callId, resolve));
      const client = {
        progress: (progress, total, status) =>
          window.__abp_progress?.({ operationId: progressToken, progress, total, status }),
        elicit: async (method, request) => (await window.__abp_elicitation?.({ method, params: request }))?.data,
      };
      try {
        const working = capabilities[name].run(params, client).then((data) => ({ success: true, data }));
        return await Promise.race([working, cancelled]);
      } catch (error) {
        return failure(error instanceof RangeError ? 'INVALID_PARAMS' : 'OPERATION_FAILED', error.message);
      } finally {
        running.delete(callId);
      }
    },
    async cancel(callId) {
      running.get(callId)?.({ success: false, cancelled: true });
      return running.has(callId)
        ? { callId, cancelled: true }
        : { callId, cancelled: false, reason: 'It is not running.' };
    },
  };
}
