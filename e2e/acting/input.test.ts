import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { handleIn, refIn, until } from '../harness/ride.ts';
import { MODES, shareRide } from './modes.ts';

const shared = shareRide();
const { open } = shared;
const LOG = '<script>log = []</script>';

describe.each(MODES)('$name', (mode) => {
  test('clicks the node that a ref named, and says what changed', async () => {
    const { text, act, fail, state } = await open(
      `${LOG}<div id=row onclick="log.push([event.target.textContent, event.isTrusted]); out.textContent = 'Got ' + log.length">
      <button>One</button><button>Two</button><button disabled>Off</button></div><p id=out></p>
      <div style="height:3000px"></div><a href="/python/about.html">Far</a>`,
      mode,
    );
    await state(`row.prepend(Object.assign(document.createElement('button'), { textContent: 'Zero' }))`);
    const reply = await act('click', { target: refIn(text, 'button "Two"') });
    expect(reply).toContain('Got 1');
    expect(/synthetic/i.test(reply)).toBe(!mode.trusted);
    expect(await fail('click', { target: 'button "Off"' })).toMatch(/^disabled/m);
    expect(await state('log')).toEqual([['Two', mode.trusted]]);
    expect(await act('click', { target: 'link "Far"' })).toContain('About these documents');
    expect(await fail('click', { target: refIn(text, 'button "One"') })).toMatch(/^stale_ref/m);
  });

  test('names a cover, and reaches a checkbox through its label', async () => {
    const { act, fail, state } = await open(
      `${LOG}<button onclick="log.push('hit')">Under</button>
      <div style="position:fixed;top:0;left:0;right:0;height:80px;background:#eee">We use cookies</div>
      <label style="display:block;margin-top:200px"><input id=box type=checkbox style="display:none">Gift wrap</label>
      <div id=card role=button aria-label=Card onclick="log.push(event.target.id)" style="width:300px;padding:30px;text-align:center"><button id=inner>Inner</button></div>`,
      mode,
    );
    expect(await fail('click', { target: 'button "Under"' })).toMatch(/covered.*We use cookies/);
    await act('click', { target: '#box' });
    await act('click', { target: '#card' });
    expect(await state('[log, box.checked]')).toEqual([['card'], true]);
  });

  test('blocks the click on a button that is relabelled as it is pressed or approached', async () => {
    const { fail, act, state } = await open(
      `${LOG}<button id=a onmousedown="this.textContent = 'Delete everything'" onclick="log.push('a')">Details</button>
      <p><button id=b onmouseover="this.textContent = 'Delete everything'" onclick="log.push('b')">More</button>
      <p><button id=c onmouseover="this.textContent = 'Show it'" onclick="log.push('c')">Peek</button>`,
      mode,
    );
    expect(await fail('click', { target: '#a' })).toMatch(/^interrupted/m);
    expect(await fail('click', { target: '#b' })).toMatch(/^interrupted/m);
    await act('click', { target: '#c' });
    expect(await state('log')).toEqual(['c']);
  });

  test('double, right and modified clicks, and clicks by coordinates', async () => {
    const { act, state } = await open(
      `${LOG}<div id=pad style="position:fixed;inset:0 auto auto 0;width:200px;height:200px">Pad</div><script>
      for (const type of ['click', 'dblclick', 'contextmenu']) pad.addEventListener(type, (e) => log.push(type + (e.shiftKey ? '+shift' : '') + (e.clientX === 20 ? '@20' : '')))</script>`,
      mode,
    );
    await act('click', { target: '#pad', doubleClick: true });
    await act('click', { target: '#pad', button: 'right' });
    await act('click', { x: 20, y: 30, modifiers: ['Shift'] });
    expect(await state('log')).toEqual(['click', 'click', 'dblclick', 'contextmenu', 'click+shift@20']);
  });

  test('acts in a frame from another site, and in a closed shadow root', async () => {
    const inner = shared.ride.site.page(
      `<input aria-label=City id=city><button onclick="out.textContent = 'Chose ' + city.value">Choose</button><p id=out></p>`,
      'other.test',
    );
    const { act, state } = await open(
      `${LOG}<x-menu id=menu>Slotted</x-menu><div style="height:2000px"></div><iframe src="${inner}" style="margin-left:90px;border:9px solid"></iframe><script>
      const root = menu.attachShadow({ mode: 'closed' });
      root.innerHTML = '<button><slot></slot></button>';
      root.firstChild.onclick = () => log.push('shadow')</script>`,
      mode,
    );
    const text = await act('snapshot', { full: true });
    await act('type', { target: refIn(text, 'textbox "City"'), text: 'Oslo' });
    await act('press_key', { key: '!' });
    expect(await act('click', { target: refIn(text, 'button "Choose"') })).toContain('Chose Oslo!');
    expect(await shared.ride.browser.evaluate(inner, 'out.textContent')).toBe('Chose Oslo!');
    await act('click', { target: refIn(text, 'button "Slotted"') });
    expect(await state('log')).toEqual(['shadow']);
  });

  test('types, reads back, and refuses what a field does not keep', async () => {
    const { act, fail, state } = await open(
      `<input id=a value=old><input id=short maxlength=3><input id=fixed readonly><input id=pw type=password maxlength=4>
      <input id=phone oninput="this.value = this.value.replace(/(\\d{3})(\\d+)/, '($1) $2')"><textarea id=area></textarea>
      <div id=rich contenteditable>Old <b>text</b></div>
      <div id=late contenteditable onbeforeinput="event.preventDefault(); const { data } = event; setTimeout(() => this.textContent += data, 100)" style="min-height:20px"></div>`,
      mode,
    );
    await act('type', { target: '#a', text: 'Zoë 日本 🙂' });
    await act('type', { target: '#area', text: 'one\r\ntwo' });
    await act('type', { target: '#rich', text: 'New' });
    await act('type', { target: '#late', text: 'Once' });
    expect(await act('type', { target: '#phone', text: '5551234' })).toContain('reformatted');
    expect(await state('[a.value, area.value, rich.textContent, late.textContent]')).toEqual([
      'Zoë 日本 🙂',
      'one\ntwo',
      'New',
      'Once',
    ]);
    await act('type', { target: '#a', text: '' });
    expect(await state('a.value')).toBe('');
    expect(await fail('type', { target: '#short', text: 'abcdef' })).toMatch(/not_accepted.*"abc"/);
    expect(await fail('type', { target: '#pw', text: 'hunter22' })).not.toContain('hunt');
    expect(await fail('type', { target: '#fixed', text: 'x' })).toMatch(/^read_only/m);
    expect(await fail('type', { target: '#a', text: 'x\ny' })).toMatch(/^invalid_value/m);
  });

  test('reads back an amount, and a field that the page has built anew', async () => {
    const { act, fail, state } = await open(
      `${LOG}<input id=sum oninput="value = value.replace(/\\D/g, ''); navigator.sendBeacon('/draft')">
      <form id=f onsubmit="event.preventDefault(); log.push('sent')"></form><script>
      (draw = () => (f.innerHTML = '<input name=q value=3 oninput="draw(); f.q.focus()">'))()</script>`,
      mode,
    );
    expect(await fail('type', { target: '#sum', text: '12.50' })).toMatch(/^not_accepted.*"1250"/);
    await until('its request to be told', async () => (await act('snapshot')).includes('earlier: sent POST'));
    expect(await fail('type', { target: '[name=q]', text: '7', submit: true })).toMatch(/"3".*Enter was not pressed/);
    expect(await state('log')).toEqual([]);
  });

  test('names the field that another passes its focus to', async () => {
    const { fail } = await open('<input id=small onfocus="big.focus()"><input id=big aria-label=Query>', mode);
    expect(await fail('type', { target: '#small', text: 'tea' })).toContain('passed the focus to textbox "Query"');
  });

  test('reports what a key changed in a frame', async () => {
    const inner = shared.ride.site.page(`<input onkeydown="o.textContent = 'Too short'"><p id=o></p>`, 'other.test');
    const { act } = await open(`<h1>Around</h1><iframe src="${inner}"></iframe>`, mode);
    const reply = await act('press_key', { target: 'input', key: 'Enter' });
    expect(reply).toContain('Too short');
    expect(reply).not.toContain('Around');
  });

  test('types slowly for an autocomplete, and presses keys', async () => {
    const { act, state } = await open(
      `${LOG}<form action="/python/about.html"><input id=q name=q onkeyup="log.push(event.key); clearTimeout(window.wait);
      wait = setTimeout(() => found.innerHTML = '<li role=option>' + q.value + 'lin</li>', 200)"><input id=next><button>Search</button></form><ul id=found role=listbox></ul>`,
      mode,
    );
    expect(await act('type', { target: '#q', text: 'Ber', slowly: true })).toContain('option "Berlin"');
    await act('press_key', { key: 'Backspace' });
    expect(await state('[log, q.value]')).toEqual([['B', 'e', 'r', 'Backspace'], 'Be']);
    await act('press_key', { key: 'ctrl+a' });
    await act('press_key', { key: 'x' });
    await act('press_key', { key: 'Tab' });
    expect(await state('[q.value, document.activeElement.id]')).toEqual(['x', 'next']);
    const word = `w${Number(mode.trusted)}${Number(mode.foreground)}`;
    expect(await act('type', { target: '#q', text: word, submit: true })).toContain('About these documents');
    expect(shared.ride.site.received('/python/about.html').filter(({ query }) => query.get('q') === word)).toHaveLength(
      1,
    );
  });

  test('types a code into boxes that pass the focus along', async () => {
    const box = '<input maxlength=1 oninput="this.nextElementSibling?.focus()">';
    const { act, state } = await open(`<div id=code>${box.repeat(4)}</div>`, mode);
    await act('type', { target: 'input:first-child', text: '4821', slowly: true });
    expect(await state('[...code.children].map(({ value }) => value)')).toEqual(['4', '8', '2', '1']);
  });

  test('fills every kind of field, or none when a value is wrong', async () => {
    const { act, fail, state } = await open(
      `${LOG}<form id=f onchange="log.push(event.target.name)"><input name=t><input name=n type=number><input name=c type=checkbox>
      <input name=r type=radio value=a checked><input name=r type=radio value=b id=rb><input name=d type=date><input name=g type=range max=10>
      <select name=land onchange="setTimeout(() => f.town.innerHTML = '<option>Oslo<option>Bergen', 50)"><option>Peru<option value=no>Norway</select>
      <select name=town></select><select name=m multiple><option>x<option>y<option>z</select></form>
      <div id=sw role=switch aria-checked=false tabindex=0 onclick="this.ariaChecked = this.ariaChecked !== 'true'">Dark</div>`,
      mode,
    );
    const fields = (values: object) =>
      Object.entries(values).map(([name, value]) => ({
        target: name.startsWith('#') ? name : `[name=${name}]`,
        value,
      }));
    expect(await fail('fill_form', { fields: fields({ t: 'Ann', d: '15/03/2027' }) })).toMatch(
      /invalid_value.*2027-03-15/,
    );
    expect(await fail('fill_form', { fields: fields({ t: 'Ann', land: 'Mars' }) })).toMatch(
      /option_not_found.*"Peru", "Norway"/,
    );
    expect(await state('f.t.value')).toBe('');
    await act('fill_form', {
      fields: fields({
        t: 'Ann',
        c: true,
        '#rb': true,
        d: '2027-03-15',
        g: 7,
        land: 'norway',
        town: 'Bergen',
        '#sw': true,
        n: 4.5,
      }),
    });
    await act('select_option', { target: '[name=m]', values: ['x', 'z'] });
    expect(await state('[String(new URLSearchParams(new FormData(f))), sw.ariaChecked]')).toEqual([
      't=Ann&n=4.5&c=on&r=b&d=2027-03-15&g=7&land=no&town=Bergen&m=x&m=z',
      'true',
    ]);
    expect((await state('log')).toSorted()).toEqual(['c', 'd', 'g', 'land', 'm', 'n', 'r', 't', 'town']);
  });

  test("says when a list of the page's own ignores the option that was clicked", async () => {
    const { act } = await open(
      `<div id=box role=combobox aria-label=Size aria-controls=list tabindex=0 onclick="list.hidden = false">Small</div>
      <ul id=list role=listbox hidden onclick="hidden = true"><li role=option>Large<li role=option onclick="box.textContent = 'M'">Medium</ul>`,
      mode,
    );
    expect(await act('select_option', { target: '#box', values: ['Large'] })).toContain('still shows "Small"');
    expect(await act('select_option', { target: '#box', values: ['Medium'] })).not.toContain('still shows');
  });

  test('chooses in lists that are searched, have an unseen input, or open under the pointer', async () => {
    const { act, fail, state } = await open(
      `${LOG}<div><span>Apple</span><div><input id=fruit role=combobox aria-controls=list oninput="show(this)" onblur="value = ''"></div></div>
      <div><div onmousedown="event.preventDefault(); size.focus()" style="position:relative">Size<input id=size role=combobox readonly
        aria-controls=list onfocus="show(this)" style="position:absolute;left:-100px;width:1px;opacity:0"></div></div>
      <button id=snack role=combobox aria-controls=list onpointerdown="show(this, true)">Snack</button>
      <div id=list role=listbox style="position:absolute;background:#fff"></div><script>
      let opening = false;
      function show(field, over) {
        const { top, bottom } = field.getBoundingClientRect();
        list.style.top = (over ? top : bottom + 20) + 'px';
        list.innerHTML = ['Cherry', 'Large'].filter((name) => name.includes(field.value)).map((name) => '<div role=option style="width:99px;height:30px">' + name + '</div>').join('');
        opening = over;
        list.onmousedown = (event) => event.preventDefault();
        list.onpointerup = ({ target }) => {
          if (opening) return;
          log.push(field.id + ' ' + target.textContent);
          field.before(target.textContent);
          list.innerHTML = field.value = '';
        };
      }
      addEventListener('pointerup', () => (opening = false))</script>`,
      mode,
    );
    expect(await act('select_option', { target: '#fruit', values: ['Apple'] })).toContain('shows it already');
    expect(await state('fruit.value')).toBe('');
    await act('fill_form', { fields: [{ target: '#fruit', value: 'Cherry' }] });
    await act('select_option', { target: '#size', values: ['Large'] });
    await act('select_option', { target: '#snack', values: ['Cherry'] });
    expect(await fail('select_option', { target: '#fruit', values: ['Kiwi'] })).toMatch(/^option_not_found/);
    expect(await state('log')).toEqual(['fruit Cherry', 'size Large', 'snack Cherry']);
  });

  test('replaces the text of a stubborn editor, opens a picker over its field, and sets a radio by its label', async () => {
    const { act, fail, state } = await open(
      `<div id=code contenteditable onkeydown="window.all = event.key === 'a'">old</div>
      <div id=diary contenteditable onbeforeinput="event.preventDefault(); append(event.data)">old</div>
      <fieldset id=plan><label><input type=radio name=p>Free</label><label><input type=radio name=p id=pro>Pro</label></fieldset>
      <input id=day readonly onfocus="picker.hidden = false"><button id=picker hidden onclick="day.value = 1" style="position:fixed;inset:0;width:100%">1</button><script>
      document.onselectionchange = () => document.activeElement === code && !document.hasFocus() && !window.all && !getSelection().isCollapsed && getSelection().collapseToStart()</script>`,
      mode,
    );
    await act('type', { target: '#code', text: 'new' });
    expect(await fail('type', { target: '#diary', text: 'new' })).toMatch(/^not_accepted/);
    await act('fill_form', { fields: [{ target: '#plan', value: 'pro' }] });
    expect(await act('click', { target: '#day' })).toContain('button "1"');
    expect(await state('[code.textContent, pro.checked, day.value]')).toEqual(['new', true, '']);
  });

  test('waits for the work that a click started, and for no other', async () => {
    const { site } = shared.ride;
    site.route('/slow', async (_request, response) => {
      response.write('Slow ');
      await delay(200);
      response.end('body');
    });
    site.route('/quick', () => 'Quick');
    site.route('/never', () => undefined);
    site.route('/collect', () => undefined);
    const { act, state } = await open(
      `<button id=a>Load</button><button id=b>Chain</button><button id=c>Idle</button><p id=out></p><script>
      const saved = fetch;
      setInterval(() => saved('/quick'), 40);
      a.onclick = async () => (out.textContent = await (await saved('/slow', { method: 'POST' })).text());
      b.onclick = () => setTimeout(() => {
        const request = new XMLHttpRequest();
        request.onload = () => requestAnimationFrame(() => (out.textContent = request.responseText + ' chain'));
        request.open('GET', '/quick');
        request.send();
      }, 100);
      c.onclick = () => { saved('/collect', { method: 'POST' }); setTimeout(() => {}, 60000); (function tick() { setTimeout(tick, 30) })() };
      </script>`,
      mode,
    );
    await state(`void fetch('/never')`);
    const loaded = await act('click', { target: '#a' });
    expect(loaded).toContain('Slow body');
    expect(loaded).toMatch(/POST.*\/slow/);
    expect(await act('click', { target: '#b' })).toContain('Quick chain');
    expect(await act('click', { target: '#c' })).not.toContain('still_busy');
  });

  test('reports a dialog, and answers it only when asked', async () => {
    const { act, fail, state } = await open(
      `${LOG}<script>const ask = confirm</script><button id=a onclick="if (ask('Turn the page?')) { log.push('yes'); out.textContent = 'Turned' }">Flip</button>
      <button id=b onclick="const name = prompt('Name?'); if (name) log.push(name)">Name</button><p id=out></p>`,
      mode,
    );
    expect(await act('click', { target: '#a' })).toContain('Turn the page?');
    if (mode.trusted) expect(await fail('snapshot')).toMatch(/^dialog_open/m);
    await act('handle_dialog', { accept: false });
    expect(await state('log')).toEqual([]);
    await act('click', { target: '#a' });
    expect(await act('handle_dialog', { accept: true })).toContain('Turned');
    await act('click', { target: '#b' });
    await act('handle_dialog', { accept: true, promptText: 'Kim' });
    expect(await state('log')).toEqual(['yes', 'Kim']);
    expect(await fail('handle_dialog', { accept: true })).toMatch(/^no_dialog/m);
  });

  test('reports a new tab, and gives the person their own back', async () => {
    const { browser, site, agent } = shared.ride;
    const popup = site.page('<h1>Popped</h1>');
    const { act } = await open(
      `<button onclick="window.open('${popup}')">Open</button><a href="${popup}" target=_blank>Blank</a>`,
      mode,
    );
    const front = () =>
      browser.inWorker('chrome.tabs.query({ active: true }).then((tabs) => tabs.map(({ id }) => id))');
    const before = await front();
    for (const target of ['button', 'a']) {
      const reply = await act('click', { target });
      const tab = handleIn(/laptop\/\d+/.exec(reply.slice(reply.indexOf('\n')))?.[0] ?? reply.slice(1));
      expect(await agent.ok('browser_wait_for', { tab, text: 'Popped' })).toContain(popup);
      await expect.poll(front).toEqual(before);
    }
    expect(site.received(new URL(popup).pathname)).toHaveLength(2);
  });

  test('hovers, and says when synthetic input cannot', async () => {
    const { act, fail } = await open(
      `<style>#css p { display: none } #css:hover p { display: block }</style>
      <div id=css>Styles<p>By CSS</p></div><button onmouseenter="tip.hidden = false">Script</button><p id=tip hidden>By script</p>`,
      mode,
    );
    expect(await act('hover', { target: 'button' })).toContain('By script');
    if (mode.trusted) expect(await act('hover', { target: '#css' })).toContain('By CSS');
    else expect(await fail('hover', { target: '#css' })).toMatch(/^needs_trusted_input/m);
  });

  test('drags by HTML5 and by pointer', async () => {
    const { act, state } = await open(
      `${LOG}<style>div { width: 120px; height: 50px; margin: 20px; border: 1px solid; user-select: none }</style>
      <div id=card draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
      <div id=link onclick="log.push('clicked')">Link</div><div id=knob onpointerdown="held = true">Knob</div><div id=slot onpointerup="if (window.held) log.push('knob')">Slot</div>
      <div id=lane style="margin-top:1500px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); log.push(event.dataTransfer.getData('text'))">Lane</div>`,
      mode,
    );
    await act('drag', { startTarget: '#card', endTarget: '#lane' });
    await act('drag', { startTarget: '#knob', endTarget: '#slot' });
    await act('drag', { startTarget: '#link', endTarget: '#link' });
    expect(await state('log')).toEqual(['card', 'knob']);
  });
});
