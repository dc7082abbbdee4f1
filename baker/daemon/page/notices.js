// The notices about the connection, at the top of the page.

const ANSWER_EXPECTED_MS = 3000;

// An empty text hides the notice. The same text is not set again, since a screen reader would repeat it.
function showNotice(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

const overdueRequests = new Set();

// Says so for as long as the answer is overdue. `purpose` completes "the request to ...".
async function warnIfUnanswered(purpose, answer) {
  const request = { purpose };
  const show = () => {
    const latest = [...overdueRequests].at(-1);
    showNotice("unanswered", latest ? `The daemon has not yet answered the request to ${latest.purpose}.` : "");
  };
  const timer = setTimeout(() => {
    overdueRequests.add(request);
    show();
  }, ANSWER_EXPECTED_MS);
  try {
    return await answer;
  } finally {
    clearTimeout(timer);
    overdueRequests.delete(request);
    show();
  }
}

function describeFailure(purpose, error) {
  return error instanceof Refusal
    ? `The daemon refused the request to ${purpose}: ${error.message}.`
    : `The request to ${purpose} got no answer.`;
}

function describeDisconnection(error) {
  return error instanceof Refusal
    ? `The daemon refuses this page: ${error.message}.`
    : "The daemon does not answer. This page will catch up when it is back.";
}
