/** By title, a text to train on and one to hold out. */
export const EXAMPLES = {
  Paragraph: [
    "The baker wakes before the rest of the street. She lights the oven, weighs the flour and " +
      "works the dough until it is smooth. While the first loaves are baking, she is already " +
      "making the next. The smell of warm bread drifts through the open window, and the " +
      "neighbours start waking. By the time the bakery opens, there is a line of people waiting " +
      "at the door, and the baker is thinking about the bread she will bake the next morning.",
    "The painter starts working when the light is right. He opens the window, mixes the colours " +
      "and waits for the first people to walk through the street.",
  ],
  "Word forms": [
    "walk walks walked walking talk talks talked talking play plays played playing " +
      "replay replays replayed player players talker walker",
    "stalk stalked stalking rewalk displayed",
  ],
  Kannada: [
    "ನಾನು ಬೆಳಿಗ್ಗೆ ಶಾಲೆಗೆ ಹೋಗುತ್ತೇನೆ. ನನ್ನ ತಂಗಿಯೂ ಶಾಲೆಗೆ ಹೋಗುತ್ತಾಳೆ. ಶಾಲೆಯಲ್ಲಿ ನಾವು ಕನ್ನಡ " +
      "ಕಲಿಯುತ್ತೇವೆ. ಸಂಜೆ ನಾವು ಮನೆಗೆ ಬರುತ್ತೇವೆ. ಮನೆಯಲ್ಲಿ ನಾನು ಕನ್ನಡ ಪುಸ್ತಕ ಓದುತ್ತೇನೆ.",
    "ನನ್ನ ಅಣ್ಣ ಸಂಜೆ ಮನೆಗೆ ಬರುತ್ತಾನೆ. ನಾವು ಪುಸ್ತಕ ಓದುತ್ತೇವೆ.",
  ],
};
