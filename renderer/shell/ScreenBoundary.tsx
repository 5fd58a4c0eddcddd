import { Component, type ReactNode } from 'react';
import { LoadFailed } from '../hub/index.ts';

interface State {
  error?: unknown;
}

/** A fault in one screen must not take Stop and the approvals down with it. */
export class ScreenBoundary extends Component<{ children: ReactNode }, State> {
  override state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? (
      <LoadFailed error={error} onRetry={() => this.setState({ error: undefined })} />
    ) : (
      this.props.children
    );
  }
}
