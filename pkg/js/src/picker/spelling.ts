/** The picker's data has a variation selector after some emoji that need none, and the service's form has not. */
export const fullyQualified = (emoji: string): string => emoji.replace(/(\p{Emoji_Presentation})\ufe0f/gu, "$1");
