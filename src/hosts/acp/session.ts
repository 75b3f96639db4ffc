import type { ClientContext, NewSessionResponse as Session, SessionConfigOption } from "@agentclientprotocol/sdk";
import type { AcpAgent, AgentStart } from "./agent.ts";

export const AUTH_REQUIRED = -32000;

export async function openSession(peer: ClientContext, { authMethod }: AcpAgent, cwd: string): Promise<Session> {
  const open = (): Promise<Session> => peer.request("session/new", { cwd, mcpServers: [] });
  try {
    return await open();
  } catch (error) {
    if (!authMethod || Object(error).code !== AUTH_REQUIRED) throw error;
    await peer.request("authenticate", { methodId: authMethod }).catch(() => undefined);
    return open();
  }
}

function optionFor({ configOptions }: Session, name: string): SessionConfigOption | undefined {
  return configOptions?.find(({ category, id }) => (category ?? id) === name);
}

/** The owner's default may be a mode that does not ask. */
export async function chooseMode(peer: ClientContext, session: Session, { mode }: AgentStart): Promise<void> {
  const { sessionId, modes } = session;
  const option = optionFor(session, "mode");
  if (mode === undefined || mode === (modes?.currentModeId ?? option?.currentValue)) return;
  if (modes?.availableModes.some(({ id }) => id === mode))
    await peer.request("session/set_mode", { sessionId, modeId: mode });
  else if (option?.type === "select" && option.options.some((each) => "value" in each && each.value === mode))
    await peer.request("session/set_config_option", { sessionId, configId: option.id, value: mode });
}

/** `session/set_model` is from before the protocol had options. */
export async function chooseModel(peer: ClientContext, session: Session, model: string): Promise<void> {
  const { sessionId } = session;
  const option = optionFor(session, "model");
  if (option) await peer.request("session/set_config_option", { sessionId, configId: option.id, value: model });
  else await peer.request("session/set_model", { sessionId, modelId: model });
}
