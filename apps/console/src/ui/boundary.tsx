import { Component, type ReactNode } from "react";
import { Failure } from "./states.tsx";

interface Props {
  /** When it changes, the children get another try. */
  resetKey: unknown;
  fallback?: ReactNode;
  children: ReactNode;
}

/** Keeps what cannot be drawn from blanking the whole page. React has this only as a class. */
export class Boundary extends Component<Props, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError = (error: unknown) => ({ error });

  override componentDidUpdate({ resetKey }: Props): void {
    if (this.state.error && resetKey !== this.props.resetKey) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (this.props.fallback ?? <Failure error={error} />) : this.props.children;
  }
}
