import { ChevronDown, PlugZap, Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { PROVIDERS, type ModelView, type Provider } from '../../../shared/console/models.ts';
import { Loaded, run, useAction, useQuery } from '../../hub/index.ts';
import {
  Button,
  Card,
  Confirm,
  count,
  Form,
  Menu,
  Notice,
  Page,
  Row,
  Section,
  Segmented,
  TextField,
  toast,
} from '../../ui/index.ts';

const OPTIONS = Object.entries(PROVIDERS).map(([value, { label }]) => ({ value: value as Provider, label }));
const KEY_PLACES = {
  none: 'No key',
  keyring: 'The key is encrypted by your system’s keyring',
  file: 'The key is in a file that only you can read',
};

export function Models(): ReactNode {
  const model = useQuery('model_get', {}, 'models');
  const [isRemoving, setIsRemoving] = useState(false);
  return (
    <Page title="Models">
      <Loaded query={model}>
        {({ chosen }) => (
          <>
            <Card>
              {chosen ? (
                <Row
                  icon={Sparkles}
                  tone="good"
                  title={chosen.model}
                  description={`At ${chosen.host} · ${KEY_PLACES[chosen.key]}`}
                >
                  <Button onPress={() => setIsRemoving(true)}>Remove</Button>
                </Row>
              ) : (
                <Row
                  icon={Sparkles}
                  title="No model is set up"
                  description="Pillion works without one. A model adds chat and recall to the tab library, summaries to archives, and reads screenshots for agents that cannot."
                />
              )}
            </Card>
            <Section
              title={chosen ? 'Change the model' : 'Choose a model'}
              description="The key stays on this computer: no browser, agent or log ever sees it."
            >
              <Card padded>
                <ModelForm key={JSON.stringify(chosen)} chosen={chosen} />
              </Card>
            </Section>
          </>
        )}
      </Loaded>
      {isRemoving && (
        <Confirm
          title="Remove the model?"
          action="Remove"
          onConfirm={() => run('model_remove', {})}
          onClose={() => setIsRemoving(false)}
        >
          Its key is deleted from this computer.
        </Confirm>
      )}
    </Page>
  );
}

function ModelForm({ chosen }: { chosen?: ModelView }): ReactNode {
  const fieldsFor = (provider: Provider): { provider: Provider; address: string; model: string; key: string } => {
    const { address = PROVIDERS[provider].address, model = '' } = chosen?.provider === provider ? chosen : {};
    return { provider, address, model, key: '' };
  };
  const [fields, setFields] = useState(fieldsFor(chosen?.provider ?? 'anthropic'));
  const test = useAction('model_test');
  const save = useAction('model_save');
  const { provider, address, model, key } = fields;
  const choice = { ...fields, key: key || undefined };
  const hasSavedKey = chosen?.address === address && chosen.key !== 'none';
  const listed = test.data?.models ?? [];
  const isUnlisted = model.trim() !== '' && !listed.includes(model.trim());
  const problem = save.error ?? test.error;

  function change(changed: Partial<typeof fields>): void {
    setFields({ ...fields, ...changed });
    save.reset();
    if (Object.keys(changed).some((name) => name !== 'model')) test.reset();
  }
  function submit(): void {
    save.mutate(choice, {
      onSuccess() {
        setFields({ ...fields, key: '' });
        toast('The model is saved');
      },
    });
  }

  return (
    <Form onSubmit={submit}>
      <Segmented label="Provider" options={OPTIONS} value={provider} onChange={(next) => change(fieldsFor(next))} />
      <TextField
        label="Address"
        placeholder={PROVIDERS[provider].address || 'http://localhost:11434/v1'}
        hint={
          provider === 'compatible' ? 'OpenAI, OpenRouter, or a local server such as Ollama or LM Studio.' : undefined
        }
        value={address}
        onChange={(typed) => change({ address: typed })}
      />
      <TextField
        label="API key"
        type="password"
        autoComplete="off"
        placeholder={
          hasSavedKey
            ? 'Saved. Type to replace it.'
            : provider === 'compatible'
              ? 'A local server needs none'
              : undefined
        }
        value={key}
        onChange={(typed) => change({ key: typed })}
      />
      <div className="inline bottom">
        <TextField
          label="Model"
          placeholder="Test the connection to list them"
          value={model}
          onChange={(typed) => change({ model: typed })}
        />
        {listed.length > 0 && (
          <Menu items={listed.map((name) => ({ label: name, onAction: () => change({ model: name }) }))}>
            <Button>
              Choose <ChevronDown />
            </Button>
          </Menu>
        )}
      </div>
      {problem && <Notice tone="bad">{problem.message}</Notice>}
      {test.isSuccess && !problem && (
        <Notice tone={isUnlisted ? 'warn' : 'good'}>
          Connected, at no cost in tokens. It offers {count(listed.length, 'model')}
          {isUnlisted ? ', and the one named here is not among them.' : '.'}
        </Notice>
      )}
      <div className="inline end">
        <Button
          icon={PlugZap}
          isPending={test.isPending}
          onPress={() => test.mutate(choice, { onSettled: save.reset })}
        >
          Test the connection
        </Button>
        <Button type="submit" variant="primary" isPending={save.isPending}>
          Save
        </Button>
      </div>
    </Form>
  );
}
