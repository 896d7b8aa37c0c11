import { css, type CSSResult } from "lit";

/** The classes are temml's, for what MathML Core has no element or attribute to say. */
export const mathStyles: CSSResult = css`
  math {
    font-family: "Cambria Math", "STIX Two Math", "Noto Sans Math", math;
    font-size: 1.08em;
  }
  .display {
    display: block;
    padding: 0.3em 0;
    overflow: auto hidden;
    text-align: center;
  }
  .tml-left {
    text-align: left;
    text-align: -webkit-left;
  }
  .tml-right {
    text-align: right;
    text-align: -webkit-right;
  }
  .tml-overline {
    padding-top: 0.1em;
    border-top: 0.065em solid;
  }
  .tml-underline {
    padding-bottom: 0.1em;
    border-bottom: 0.065em solid;
  }
  .tml-fbox {
    padding: 3pt;
    border: 1px solid;
  }
  menclose:has(> .tml-cancel) {
    background: linear-gradient(to top left, #0000 47%, currentColor 48% 52%, #0000 53%);
  }
`;
