import { Component, type ComponentType, h } from "preact";

/** Renders again only when a prop changes. The one in preact/compat would bring React's event rules with it. */
export function memo<Props extends object>(Inner: ComponentType<Props>): ComponentType<Props> {
  return class extends Component<Props> {
    override shouldComponentUpdate(next: Props) {
      const names = Object.keys({ ...this.props, ...next }) as (keyof Props)[];
      return names.some((name) => next[name] !== this.props[name]);
    }
    override render(props: Props) {
      return h(Inner, props);
    }
  };
}
