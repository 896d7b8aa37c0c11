/** Every word of the tray, of a message's files and of their preview. `{name}` stands for a file's name. */
export interface AttachmentsStrings {
  attachFiles: string;
  /** The accessible name of a list of files. */
  files: string;
  dropFiles: string;
  fileQueued: string;
  fileUploading: string;
  fileFailed: string;
  fileFailedRetry: string;
  fileCancelledRetry: string;
  /** Announced once an upload has finished. */
  fileAttached: string;
  cancelUpload: string;
  removeFile: string;
  dismissFileProblems: string;
  downloadFile: string;
  closePreview: string;
  previewLoading: string;
  noPreview: string;
  previewShortened: string;
  /** `{limit}` stands for a size. */
  problem_file_too_large: string;
  /** `{count}` stands for the most that a message holds. */
  problem_too_many_files: string;
  problem_file_unsupported: string;
  problem_file_empty: string;
  problem_file_damaged: string;
  problem_file_not_utf8: string;
  problem_attachment_not_found: string;
}

export const attachmentsStrings: Readonly<AttachmentsStrings> = {
  attachFiles: "Attach files",
  files: "Files",
  dropFiles: "Drop files to attach them",
  fileQueued: "Waiting",
  fileUploading: "Uploading",
  fileFailed: "Not attached",
  fileFailedRetry: "Failed. Try again",
  fileCancelledRetry: "Cancelled. Try again",
  fileAttached: "Attached: {name}",
  cancelUpload: "Cancel the upload of {name}",
  removeFile: "Remove {name}",
  dismissFileProblems: "Dismiss",
  downloadFile: "Download",
  closePreview: "Close the preview",
  previewLoading: "Loading…",
  noPreview: "Download this file to read it.",
  previewShortened: "This is the beginning. Download the file for the rest.",
  problem_file_too_large: "This file is over the limit of {limit}.",
  problem_too_many_files: "A message can hold {count} files. Send the others in the next one.",
  problem_file_unsupported: "This type of file is not supported.",
  problem_file_empty: "This file is empty.",
  problem_file_damaged: "This file is damaged, or is not what its name says.",
  problem_file_not_utf8:
    "This is not UTF-8 text. Save it again as UTF-8; in a spreadsheet, choose “CSV UTF-8”.",
  problem_attachment_not_found: "A file is no longer on the server. Attach it again.",
};
