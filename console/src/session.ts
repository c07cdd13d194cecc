import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Session } from "./api/types";

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => useContext(SessionContext);

/** It only hides what the server would refuse. */
export const useIsOperator = () => useSession()?.role === "operator";
