import type { VNode } from 'preact';
import { mapValues, uniq } from 'es-toolkit';
import { COMPARISON_QUERY, gql } from '#lib/domain/graphql';
import type { Page, PageRequest } from '../frame/page.js';
import { unlessRefused } from '../parts/filters.js';
import { Field } from '../parts/forms.js';
import { ComparisonView } from './comparison-view.js';
import { evaluationsLink } from './shared.js';

const RECENT_QUERY = gql('query ($first: Int) { evaluations(first: $first) { nodes { id releases } } }');

const NARROWING = {
  score: 'Score',
  suite: 'Suite',
  controlSubject: "Control's subject",
  treatmentSubject: "Treatment's subject",
};

function ComparisonForm({ params, suggested }: Pick<PageRequest, 'params'> & { suggested: string[] }): VNode {
  return (
    <form action="/comparison">
      <div class="fields">
        <Field
          label="Control: a release or an evaluation"
          name="control"
          value={params.control}
          list="sides"
          required
          wide
        />
        <Field
          label="Treatment: the one with the change"
          name="treatment"
          value={params.treatment}
          list="sides"
          required
          wide
        />
        <button>Compare</button>
      </div>
      <datalist id="sides">
        {suggested.map((name) => (
          <option value={name} />
        ))}
      </datalist>
      <details class="actions" open={Object.keys(NARROWING).some((name) => params[name] !== undefined)}>
        <summary>Only one score, suite or subject</summary>
        <div class="fields">
          {Object.entries(NARROWING).map(([name, label]) => (
            <Field label={label} name={name} value={params[name]} />
          ))}
        </div>
        <p class="faint">To compare two subjects of one evaluation, give it on both sides and name the subjects.</p>
      </details>
    </form>
  );
}

async function outcomeOf({ query, params }: PageRequest, control: string, treatment: string): Promise<VNode> {
  const narrowing = mapValues(NARROWING, (_, name) => params[name]?.trim());
  const variables = { control: [control.trim()], treatment: [treatment.trim()], ...narrowing };
  return <ComparisonView {...(await query(COMPARISON_QUERY, variables)).comparison} />;
}

const bare = (side: string): string => side.replace(/^(evaluation|release)\//, '');

export const comparisonPage: Page = {
  path: '/comparison',
  section: 'Evaluations',
  async show(request) {
    const { control, treatment } = request.params;
    const recent = (await request.query(RECENT_QUERY)).evaluations.nodes;
    const suggested = uniq([...recent.flatMap(({ releases }) => releases), ...recent.map(({ id }) => id)]);
    const form = <ComparisonForm params={request.params} suggested={suggested} />;
    const trail = [evaluationsLink];
    if (control === undefined || treatment === undefined) return { title: 'Compare', trail, body: form };
    return {
      title: `${bare(treatment)} against ${bare(control)}`,
      trail,
      body: [form, await unlessRefused(() => outcomeOf(request, control, treatment), 'These cannot be compared.')],
    };
  },
};
