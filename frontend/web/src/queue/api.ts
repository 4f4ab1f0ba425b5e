import { api, ofSession, reply } from "../api/client";

const ENTRY = "/api/v1/sessions/{session}/queue/{entry}";

export function queueOf(session: string) {
  const params = ofSession(session);
  const of = (entry: string) => ({ params: { path: { session, entry } } });
  return {
    read: (entry: string) => reply(api.GET(ENTRY, of(entry))),
    edit: (entry: string, text: string) => reply(api.PATCH(ENTRY, { ...of(entry), body: { text } })),
    remove: (entry: string) => reply(api.DELETE(ENTRY, of(entry))),
    move: (entry: string, after: string | null) => reply(api.POST(`${ENTRY}/move`, { ...of(entry), body: { after } })),
    steer: (entry: string) => reply(api.POST(`${ENTRY}/steer`, of(entry))),
    run: (entry: string) => reply(api.POST(`${ENTRY}/run`, of(entry))),
    steerAll: () => reply(api.POST("/api/v1/sessions/{session}/queue/steer", { params })),
    runAll: () => reply(api.POST("/api/v1/sessions/{session}/queue/run", { params })),
  };
}
