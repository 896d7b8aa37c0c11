/** The words of `<assistant-conversation-list>`. The names of days come from `Intl`. */
export interface ListStrings {
  /** The accessible name of the list. */
  conversations: string;
  newConversation: string;
  searchConversations: string;
  /** The button that shows the archived conversations, and their heading. */
  archivedConversations: string;
  untitledConversation: string;
  noConversations: string;
  noArchivedConversations: string;
  noMatchingConversations: string;
  /** Announced after a search. `{count}` stands for a number. */
  conversationsFound: string;
  loadingConversations: string;
  moreConversations: string;
  conversationsFailed: string;
  conversationWorking: string;
  conversationUnread: string;
  /** The accessible name of a row's menu. `{title}` stands for its title. */
  conversationActions: string;
  /** The accessible name of the box in which a title is edited. */
  conversationTitle: string;
  renameConversation: string;
  exportConversation: string;
  archiveConversation: string;
  restoreConversation: string;
  deleteConversation: string;
  deleteConversationQuestion: string;
  /** `{title}` stands for the conversation's title. */
  deleteConversationWarning: string;
  keepConversation: string;
  conversationRenamed: string;
  conversationArchived: string;
  conversationRestored: string;
  conversationDeleted: string;
  /** The heading of a person's message in an export. */
  exportUser: string;
  exportAssistant: string;
  exportUnfinished: string;
  offline: string;
  tryAgain: string;
  dismiss: string;
}

export const listStrings: Readonly<ListStrings> = {
  conversations: "Conversations",
  newConversation: "New conversation",
  searchConversations: "Search by title",
  archivedConversations: "Archived",
  untitledConversation: "Untitled conversation",
  noConversations: "Your conversations will appear here.",
  noArchivedConversations: "Nothing is archived.",
  noMatchingConversations: "No title matches your search.",
  conversationsFound: "Conversations shown: {count}",
  loadingConversations: "Loading conversations",
  moreConversations: "Show more",
  conversationsFailed: "The conversations could not be loaded",
  conversationWorking: "Working",
  conversationUnread: "Unread",
  conversationActions: "Actions for {title}",
  conversationTitle: "Title",
  renameConversation: "Rename",
  exportConversation: "Export as Markdown",
  archiveConversation: "Archive",
  restoreConversation: "Restore",
  deleteConversation: "Delete",
  deleteConversationQuestion: "Delete this conversation?",
  deleteConversationWarning:
    "“{title}” will be erased, with all its messages and files. This cannot be undone.",
  keepConversation: "Keep it",
  conversationRenamed: "Conversation renamed",
  conversationArchived: "Conversation archived",
  conversationRestored: "Conversation restored",
  conversationDeleted: "Conversation deleted",
  exportUser: "You",
  exportAssistant: "Assistant",
  exportUnfinished: "This answer is unfinished.",
  offline: "Reconnecting…",
  tryAgain: "Try again",
  dismiss: "Dismiss",
};
