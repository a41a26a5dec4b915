import { callsPage } from './calls/calls-page.js';
import { correctionForm } from './calls/correction-form.js';
import { reviewForm, rulingForm } from './calls/review-forms.js';
import { reviewsPage } from './calls/reviews-page.js';
import { findingPage } from './findings/finding-page.js';
import { findingsPage } from './findings/findings-page.js';
import { triageForm } from './findings/triage-form.js';
import type { Form, Page } from './frame/page.js';
import { comparePage } from './history/compare-page.js';
import { historyPage } from './history/history-page.js';
import { importPage } from './import/import-page.js';
import { eventPage } from './ledger/event-page.js';
import { exportForm } from './ledger/export-form.js';
import { ledgerPage } from './ledger/ledger-page.js';
import { overviewPage } from './overview/overview-page.js';
import { searchPage } from './overview/search-page.js';
import { policyPage } from './policy/policy-page.js';
import { sessionPage } from './policy/session-page.js';
import { eraseForm, erasePage, findToEraseForm } from './privacy/erase-page.js';
import { holdForm, privacyPage } from './privacy/privacy-page.js';
import { readsPage } from './privacy/reads-page.js';
import { cellPage } from './runs/cell-page.js';
import { runPage } from './runs/run-page.js';
import { runsPage } from './runs/runs-page.js';
import { turnPage } from './runs/turn-page.js';
import { changesPage } from './trials/changes-page.js';
import { comparisonPage } from './trials/comparison-page.js';
import { evaluationPage, evaluationsPage } from './trials/evaluation-pages.js';
import { scorePage } from './trials/score-page.js';
import { trialsPage } from './trials/trials-page.js';
import { campaignsPage } from './verdicts/campaigns-page.js';
import { releasesPage } from './verdicts/releases-page.js';
import { campaignPage, releasePage } from './verdicts/verdict-pages.js';

export const consolePages: Page[] = [
  overviewPage,
  searchPage,
  importPage,
  releasesPage,
  releasePage,
  campaignsPage,
  campaignPage,
  cellPage,
  runsPage,
  runPage,
  turnPage,
  historyPage,
  comparePage,
  evaluationsPage,
  evaluationPage,
  trialsPage,
  comparisonPage,
  changesPage,
  scorePage,
  callsPage,
  reviewsPage,
  policyPage,
  sessionPage,
  privacyPage,
  erasePage,
  readsPage,
  findingsPage,
  findingPage,
  ledgerPage,
  eventPage,
];

export const consoleForms: Form[] = [
  triageForm,
  reviewForm,
  rulingForm,
  correctionForm,
  findToEraseForm,
  eraseForm,
  holdForm,
  exportForm,
];
