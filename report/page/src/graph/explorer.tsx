import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Camera } from "./camera";
import { Details } from "./details";
import { Picture, type PictureProps } from "./picture";
import { Search } from "./search";
import type { Show } from "./view";

export function Explorer({
  panel,
  ...props
}: PictureProps & { panel: RefObject<HTMLElement | null> }) {
  const { subject, view, show, actions } = props;
  const svg = useRef<SVGSVGElement>(null);
  const camera = useRef<Camera>(null);

  useLayoutEffect(() => {
    if (svg.current) camera.current ??= new Camera(svg.current);
    camera.current?.frame(view.aim.map((item) => view.layouts.rectOf(item, view.open)));
  }, [view.aim]);
  useLayoutEffect(() => panel.current?.scrollTo(0, 0), [view.selected, view.marks]);

  const fit = () => camera.current?.fit(view.layouts.rectOf(view.tree.root, view.open));
  const onKeyDown = (event: KeyboardEvent) => {
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
    if (!isBrowsers && camera.current?.press(event.key)) event.preventDefault();
  };
  const onFocusIn = ({ target }: FocusEvent) => {
    if (target instanceof SVGGElement && target.matches(":focus-visible")) {
      camera.current?.follow(target);
    }
  };
  // The link that was pressed is about to go, and the focus would go with it.
  const showFromPanel: Show = (request) => {
    panel.current?.focus({ preventScroll: true });
    show(request);
  };
  return (
    <div class="card explorer">
      <div class="toolbar">
        <Search {...props} />
        <div class="toolbar">
          <button aria-label="Zoom out" onClick={() => camera.current?.press("-")}>
            −
          </button>
          <button aria-label="Zoom in" onClick={() => camera.current?.press("+")}>
            +
          </button>
          <button onClick={fit}>Fit</button>
          <button onClick={actions.reset}>Reset</button>
        </div>
      </div>
      <svg
        ref={svg}
        role="group"
        aria-label="Graph of the model"
        tabindex={0}
        onKeyDown={onKeyDown}
        onFocusIn={onFocusIn}
      >
        <Picture {...props} />
      </svg>
      <aside ref={panel} class="stack" aria-label="Details" tabIndex={0}>
        <Details subject={subject} view={view} show={showFromPanel} />
      </aside>
    </div>
  );
}
