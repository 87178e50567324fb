/** The example pictures. Their subjects stand where the example prompts' boxes say. */

export const SCENE_SIZE = { width: 1600, height: 1000 };

const SKY = `
  <rect width="1600" height="1000" fill="#bfe3f5"/>
  <circle cx="1370" cy="150" r="80" fill="#ffd75e"/>
  <path d="M190 190h290m-230-45h150M760 130h220" stroke="#fff" stroke-width="64"
    stroke-linecap="round"/>`;

/** @param {number} x */
const wheel = (x) => `
  <circle cx="${x}" cy="674" r="100" fill="#2b2f36"/>
  <circle cx="${x}" cy="674" r="48" fill="#d5d9df"/>`;

const CAR = `
  <path d="M0 470Q300 250 700 450T1600 380V1000H0Z" fill="#8cc084"/>
  <rect y="700" width="1600" height="300" fill="#6b7280"/>
  <path d="M0 890H1600" stroke="#f3f4f6" stroke-width="18" stroke-dasharray="130 90"/>
  <path d="M83 680V560Q83 490 170 480L330 466 450 352Q470 333 510 333H930Q970 333 995 355L1130 470
    1390 500Q1491 515 1491 600V680Z" fill="#d9483b"/>
  <path d="M405 468 500 372H700V468ZM735 372H945L1058 468H735Z" fill="#e6f4fb"/>
  <path d="M1420 560h45M640 520h50M770 520h50" stroke="#ffe9a8" stroke-width="22"
    stroke-linecap="round"/>
  ${wheel(390)}${wheel(1180)}`;

const DOG = `
  <rect y="380" width="1600" height="240" fill="#4a9fcf"/>
  <path d="M0 600Q400 550 800 600T1600 590V1000H0Z" fill="#f0dcae"/>
  <g fill="none" stroke="#a9682f" stroke-linecap="round">
    <path d="M470 640Q385 610 372 520" stroke-width="36"/>
    <path d="M480 700 455 862M545 720V862M690 720V862M745 690 770 862" stroke-width="48"/>
    <path d="M520 670H700" stroke-width="160"/>
    <path d="M720 640 770 520" stroke-width="110"/>
    <path d="M790 520H872" stroke-width="72"/>
  </g>
  <circle cx="775" cy="495" r="75" fill="#a9682f"/>
  <ellipse cx="728" cy="510" rx="30" ry="66" fill="#6e3f17"/>
  <path d="M805 478h1M896 504h1" stroke="#21160c" stroke-width="22" stroke-linecap="round"/>
  <circle cx="1130" cy="820" r="62" fill="#d9483b"/>`;

/** @param {string} shapes */
const scene = (shapes) =>
  `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1600 1000" preserveAspectRatio="none">${SKY}${shapes}</svg>`,
  )}`;

export const SCENES = { car: scene(CAR), dog: scene(DOG) };
