import { css, type CSSResult } from "lit";

/** A `<dialog>` that `keepPanelBeside` places, which is a sheet on a small screen. */
export const panelStyles: CSSResult = css`
  dialog {
    --_panel: light-dark(var(--_background), var(--_surface));
    inset: var(--_panel-top) auto var(--_panel-bottom) var(--_panel-left);
    width: 22.5em;
    max-width: calc(100vw - 16px);
    max-height: min(40em, var(--_panel-room));
    margin: 0;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--_border);
    border-radius: calc(var(--_radius) * 1.35);
    background: var(--_panel);
    box-shadow: 0 12px 36px #00000024;
    overflow-wrap: anywhere;
    cursor: auto;
    animation: appear 0.12s ease-out;
  }
  dialog[open],
  form {
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  ::backdrop {
    background: none;
  }
  @media (width < 480px), (height < 480px) {
    dialog {
      inset: auto 0 0;
      width: 100%;
      max-width: 480px;
      max-height: 92dvh;
      margin-inline: auto;
      border-end-start-radius: 0;
      border-end-end-radius: 0;
    }
    ::backdrop {
      background: #0006;
    }
  }
  .scroller {
    overflow-y: auto;
    overscroll-behavior: contain;
    outline-offset: -2px;
    scrollbar-width: thin;
  }
  .note {
    margin: 0;
    color: var(--_muted);
    font-size: 0.8125em;
    font-weight: 400;
    line-height: 1.4;
  }
  .problem:empty {
    padding: 0;
  }
  .problem {
    padding: 8px 16px;
    color: var(--_danger);
  }
  .foot {
    display: flex;
    flex-wrap: wrap;
    justify-content: end;
    gap: 8px;
    padding: 10px 12px;
    border-top: 1px solid var(--_border);
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
`;
