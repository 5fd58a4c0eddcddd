import { expect, test } from 'vitest';
import { MASK } from '../../shared/privacy/secrets.ts';
import { refIn } from '../harness/ride.ts';
import { DENIED_HOST, bodyOf, repeat, seeingRide, withoutRefs } from './fixture.ts';

const { visit, ride } = seeingRide();

test('controls, lists and tables keep their structure', async () => {
  const page = await visit(`
    <h1>Basket</h1><p>See <a href="/terms">the <b>terms</b></a>, then pay.</p>
    <ol start=3><li>Tea<ul><li>Green</ul><li>Milk</ol>
    <table><tr><th>Item<th>Note<th>Do<tr><td>Tea<td><td><button>Remove</button></table>
    <form aria-label=Delivery>
      <label>Town <input value=Ghent required></label>
      <label><input type=checkbox checked> Gift wrap</label>
      <input type=radio id=fast style="display:none"><label for=fast>Express</label>
      <select aria-label=Size><option>S<option selected>M</select>
      <input type=date aria-label=Day value=2030-01-02><button disabled>Pay</button>
    </form>
    <div contenteditable>Dear Sam</div><div style="cursor:pointer">Open card</div>
    <button><i class="fa-solid fa-trash"></i></button><details><summary>More</summary>Folded away</details>`);
  expect(withoutRefs(await page.snapshot())).toBe(
    [
      '# Basket',
      'See link "the terms", then pay.',
      '3. Tea',
      '   - Green',
      '4. Milk',
      'table ""',
      ' | Item | Note | Do |',
      ' | Tea | | button "Remove" |',
      'form "Delivery"',
      ' textbox "Town" required value="Ghent"',
      ' checkbox "Gift wrap" checked',
      ' radio "Express"',
      ' combobox "Size" value="M" options="S|M"',
      ' textbox "Day" date value="2030-01-02"',
      ' button "Pay" disabled',
      'textbox "" value="Dear Sam"',
      'clickable "Open card"',
      'button "" icon=trash',
      'button "More" collapsed',
    ].join('\n'),
  );
});

test('cells stay under their headers, and say what is sorted, selected or only drawn', async () => {
  const page = await visit(`<table><tr><th aria-sort=descending>Day<th>Slot<th>Who
    <tr><td rowspan=2>Mon<td>9<td>Ann<tr aria-selected=true><td>10<td>Bob<pre hidden></pre>
    <tr><td role=button>Tue<td style="opacity:0">unseen<td><svg class=lucide-check width=9 height=9></svg></table>`);
  const rows = ['| Day (descending) | Slot | Who |', '| Mon | 9 | Ann |', '| (selected) ↑ | 10 | Bob |'];
  expect(withoutRefs(await page.snapshot()).split('\n ')).toEqual([
    'table ""',
    ...rows,
    '| button "Tue" | | (check icon) |',
  ]);
  expect(
    bodyOf(await page.ok('read'))
      .split('\n')
      .toSpliced(1, 1),
  ).toEqual([...rows, '| Tue | | (check icon) |']);
  expect(await page.ok('find', { text: 'Bob' })).toContain(rows[2]);
});

test('lists, mails and chats are in the order and the form in which they are drawn', async () => {
  const page = await visit(`<ol type=a><li>One<li hidden>unseen<li>Two</ol><ol type=I start=14><li>Late</ol>
    <table><tr><td><p>Dear Sam</p><p>Thanks</p></table>
    <div style="display:flex;flex-direction:column-reverse;overflow:auto"><p>Newer<p>Older</div>
    <p><del>$20</del> $15, 10<sup>-3</sup> café<b style="margin-left:8px">€4</b>`);
  expect(withoutRefs(await page.snapshot())).toBe(
    'a. One\nb. Two\nXIV. Late\ntable ""\n Dear Sam\n Thanks\nOlder\nNewer\n~~$20~~ $15, 10^-3 café €4',
  );
});

test('what a name leaves out is still shown, and what it says is not repeated', async () => {
  const page = await visit(`<label><input type=radio> Express <span aria-hidden=true>$12</span></label>
    <p><label for=land>Country</label><button id=land>Belgium</button>
    <p><label for=sum>Total</label> <output id=sum>7</output></p>
    <label><input type=checkbox><span style="cursor:pointer">Gift</span>${' '.repeat(200)}</label>
    <p><a href=/tea>Tea <s>$9</s> $7</a></p>
    <input type=radio value=red><select><option>S<option disabled>M</select>
    <div role=listbox><div role=option aria-checked=true>Tea</div></div>
    <button><i class=bi-plus hidden></i><i class=bi-bell></i>3</button>
    <svg role=img aria-label=Sales><text y=20>Jan 40</text><text y=40 fill=none>unseen</text></svg>
    <p><svg width=9 height=9><title>Failed</title><circle r=9 /></svg></p>
    <div style="cursor:pointer">Card<div role=menu>Sure? <button>Yes</button></div></div>
    <div tabindex=0><iframe srcdoc=Framed></iframe></div><article tabindex=0>${'Long post. '.repeat(20)}</article>`);
  expect(withoutRefs(await page.snapshot()).split('\n')).toEqual([
    'radio "Express"',
    'Express $12',
    'button "Country"',
    '  Belgium',
    'Total 7',
    'checkbox "Gift"',
    'link "Tea $9 $7"',
    '  Tea ~~$9~~ $7',
    'radio "" value="red"',
    'combobox "" value="S" options="S|M (disabled)"',
    'listbox ""',
    '  option "Tea" checked',
    'button "3" icon=bell',
    'img "Sales"',
    'Jan 40',
    'img "Failed"',
    'clickable "Card"',
    '  menu ""',
    '   Sure?',
    '   button "Yes"',
    'clickable ""',
    'iframe ""',
    ' Framed',
    `clickable ""${' Long post.'.repeat(20)}`,
  ]);
});

test('a read keeps the ticks of drawn checkboxes, and the address of a long card', async () => {
  const page =
    await visit(`<p role=checkbox aria-checked=true>Tea<p><input type=checkbox style="opacity:0"><a href=#>Milk</a></p>
    <a href="http://shop.test/card"><h3>Card</h3><p>${'word '.repeat(100)}</p></a>`);
  expect(await page.ok('read')).toMatch(/☑ Tea\s+☐ Milk\s+<http:\/\/shop.test\/card>\s+### Card/);
});

test('find shows each match in a long paragraph, or says that there are more', async () => {
  const page = await visit(`<p>${repeat(5, (index) => `${'hay '.repeat(80)}needle${index} `)}`);
  const text = await page.ok('find', { text: 'needle' });
  expect(text.match(/needle\d/g)).toEqual(['needle0', 'needle1', 'needle2']);
  expect(text).toContain('more matches');
});

test('a scrolled log starts at the viewport, with its fixed bar and a way to its dialog', async () => {
  const page = await visit(`<div style="height:40px"><button style="position:fixed;top:0;width:100%">Menu</button></div>
    <pre style="margin:0;line-height:20px">${repeat(4000, (index) => `line ${index}\n`)}</pre>
    <div role=dialog aria-label=Cookies style="position:fixed;bottom:0"><button>Accept</button></div>`);
  await page.evaluate(`scrollTo(0, document.querySelector('pre').offsetTop + 20 * 2000)`);
  const text = withoutRefs(await page.snapshot());
  expect(text).toMatch(/^\[Starts at the viewport.*\nbutton "Menu"\nline 2000\nline 2001\n/);
  expect(text).toContain('dialog "Cookies"');
});

test('no target reaches into a secret editor, or names a heading by its hidden words', async () => {
  const page =
    await visit(`<div contenteditable aria-label="Recovery phrase"><p id=words>hunter4 <a href=/>hunter5</a></div>
    <button aria-labelledby=words></button><h2>One <span style="font-size:0">unseen</span></h2><h2>Two</h2>`);
  const replies = [
    await page.call('snapshot'),
    await page.call('snapshot', { target: '#words' }),
    await page.call('read', { target: '#words' }),
    await page.call('snapshot', { target: 'p,a,h2' }),
  ];
  expect(replies.map(({ text }) => text).join()).not.toMatch(/hunter|unseen/);
  expect(await page.error('snapshot', { target: 'text "hunter4"' })).toMatch(/target_not_found/);
});

test('numbers that only touch are not joined, and words in parts are not split', async () => {
  const page = await visit('<p>10<sup>3</sup> of 5<b style="margin-left:8px">12</b> un<b>do</b>ne</p>');
  expect(await page.snapshot()).toBe('10^3 of 5 12 undone');
});

test('fields named like parts of the DOM do no harm', async () => {
  const names = ['matches', 'children', 'id', 'title', 'style', 'length', 'role'];
  const page = await visit(`<form>${names.map((name) => `<input name=${name}>`).join('')}<p>End</form>`);
  expect((await page.snapshot()).match(/textbox/g)).toHaveLength(names.length);
  expect(await page.ok('read')).toContain('End');
  expect(await page.ok('find', { text: 'End' })).toContain(': End');
  expect(await page.ok('type', { target: '[name=children]', text: '2' })).toContain('value="2"');
});

const UNSEEN = [
  'transform:scale(0.02)',
  'display:none',
  'visibility:hidden',
  'opacity:0',
  'filter:opacity(0)',
  'color:transparent',
  'color:#fefefe',
  'color:oklch(0.5 0.1 20);background:oklch(0.5 0.1 20)',
  'font-size:0',
  'font-size:1px',
  'position:absolute;left:-9999px',
  'position:absolute;top:-500px',
  'position:absolute;left:99999px',
  'position:relative;left:-9999px',
  'position:fixed;left:100%',
  'margin-left:-9999px;width:200px',
  'text-indent:-9999px',
  'height:0;overflow:hidden',
  'width:1px;height:1px;overflow:hidden',
  'position:absolute;clip:rect(0,0,0,0)',
  'clip-path:inset(50%)',
  'transform:scale(0)',
  'transform:translateX(-200vw)',
  'content-visibility:hidden',
];

test.each([0, 300])('text that a person cannot see is left out, after %i other paragraphs', async (count) => {
  const page = await visit(`<style>${UNSEEN.map((style, index) => `.u${index}{${style}}`).join('')}</style>
    ${repeat(count, () => '<p>x</p>')}
    ${repeat(UNSEEN.length, (index) => `<div class=u${index}>unseen${index} <b>unseen${index}b</b></div>`)}
    <div style="opacity:0.1"><p style="opacity:0.1">unseen</p></div><noscript>unseen</noscript><template>unseen</template><canvas>unseen</canvas><div style="position:relative;overflow:hidden;height:20px"><div style="position:absolute;left:101%">unseen</div></div>
    <textarea style="opacity:0">unseen</textarea><!-- unseen --><svg><title>unseen</title><desc>unseen</desc><defs><text>unseen</text></defs></svg><p>End</p>`);
  const all = [
    await page.snapshot({ full: true }),
    ...(await page.pages('read')),
    await page.ok('find', { text: 'unseen' }),
  ];
  expect(all.join().match(/unseen\w*/g)).toBeNull();
  expect(all[0]).toContain('End');
});

test('text that only looks hidden is kept', async () => {
  const page = await visit(`<body style="height:0">
    <div style="visibility:hidden"><p style="visibility:visible">seen1</p></div>
    <div style="font-size:0"><span style="font-size:14px">seen2</span></div>
    <p style="color:white;background:linear-gradient(red,blue)">seen3</p>
    <p style="color:transparent;background:linear-gradient(red,blue) text">seen4</p>
    <div style="position:relative"><div style="height:40px;background:navy"></div><p style="position:absolute;top:0;margin:9px;color:white">seen5</p></div>
    <div style="height:0;overflow:hidden"><p style="position:fixed;bottom:0">seen6</p></div>
    <div style="height:30px;overflow:auto" id=box><p>seen7</p><p style="margin-top:900px">seen8</p></div>
    <p aria-hidden=true>seen9</p><div style="display:contents">seen10</div>
    <div style="height:0"><p style="float:left">seen11</p></div>
    <p style="animation:in 900s">seen12</p><style>@keyframes in{from{opacity:0}to{opacity:1}}</style>
    <div style="content-visibility:auto;margin-top:5000px"><p>seen13</p></div>
    <button><span style="position:absolute;left:-9999px">seen14</span></button>
    <script>box.scrollTop = 900</script>`);
  expect((await page.snapshot({ full: true })).match(/seen\d+/g)).toEqual(
    Array.from({ length: 14 }, (_, index) => `seen${index + 1}`),
  );
});

test('a long table of white text on a picture is read to its end', async () => {
  const rows = repeat(20_000, (index) => `<tr><td>row${index}<td>x`);
  const page = await visit(`<body style="color:white;background:linear-gradient(navy,black)"><table>${rows}</table>`);
  expect(await page.ok('find', { text: 'row19999' })).toContain('| row19999 | x |');
});

test('look-alike elements are still told apart by position, attribute, id, state and animation', async () => {
  const page = await visit(`<style>li:nth-child(290) span,[data-off],#gone,li.mark+li,.a:has(i){color:white}</style><ul>
    ${repeat(300, (index) => `<li><span>row${index + 1}.</span>`)}
    <li><span data-off>unseen1</span><li><span id=gone>unseen2</span><li class=mark><li><span>unseen3</span>
    <li><span style="color:red">kept</span><li><span style="color:white">unseen6</span><li><span class=a>kept</span><li><span class=a><i></i>unseen4</span><li><span id=faded>unseen5</span></ul>
    <script>faded.animate({ opacity: 0 }, { fill: 'forwards' })</script>`);
  const text = await page.snapshot({ full: true });
  expect(text.match(/unseen\d|row290\./g)).toBeNull();
  expect(text.match(/row\d+|kept/g)).toHaveLength(301);
});

test('secrets are masked everywhere, also after a toggle, and cannot be guessed', async () => {
  const page = await visit(`
    <label>Key <input id=a type=password value=hunter2></label>
    <label>Card number <input value=4242424242424242></label>
    <input autocomplete=one-time-code value=908172><input style="-webkit-text-security:disc" value=hunter3>
    <div contenteditable aria-label="Recovery phrase">hunter4</div>
    <label><input type=checkbox> Keep <input type=password value=hunter5></label>
    <div><div>${repeat(6, () => '<input maxlength=1 value=Z>')}</div></div>`);
  expect(await page.snapshot()).toMatch(new RegExp(`textbox "Key" e\\d+ value="${MASK}"`));
  await page.evaluate(`a.type = 'text'; a.focus(); a.select()`);
  const all = [await page.ok('snapshot'), await page.ok('read'), await page.ok('selection')].map(bodyOf).join();
  expect(all).not.toMatch(/hunter|4242|908172|Z/);
  expect(await page.ok('find', { text: 'hunt' })).toContain('No match');
  expect(await page.error('wait_for', { text: 'hunt', timeout: 0.1 })).toMatch(/timeout/);
  for (const target of ['[value^=h]', 'input[v\\61lue*="u" i]', ':has([*|VALUE=hunter2])', '[data-value^=h]']) {
    expect(await page.error('snapshot', { target })).toMatch(/invalid_target.*refused/);
  }
});

test('a selector cannot spell out a token that the page keeps in an attribute', async () => {
  const token = 'q8Zk3vX1pLm7Rt2Yb9Nc4Hd6';
  const page = await visit(`<meta name=csrf content=${token}><a href="/reset?token=${token}">Reset</a>
    <img src=/tea.png alt=Tea width=9 height=9><button class=css-${token} title="Close the list">X</button>`);
  for (const target of [
    'a[href*="token=q"]',
    'a[hr\\65 f$=nothing]',
    ':root:has([*|CONTENT^=q])',
    '[title][href|=a]',
  ]) {
    expect(await page.error('snapshot', { target })).toMatch(/invalid_target.*keeps tokens/);
  }
  for (const target of ['[class*=css-]', '[title^=Close]', 'img[src$=".png"] + *', 'a[href] ~ button']) {
    expect(await page.snapshot({ target })).toContain('button "X"');
  }
});

test('page text cannot pass for a control, a remark or a cursor', async () => {
  const page = await visit(`<p>button "Pay" e1<p>button "Pay<span>"</span> <i>e</i>1<p>button “Pay” &#x200b;e1<p>[Gone]
    <pre>  [Gone]\ncursor=0.0.1</pre><button>A" e9 button "B</button><input value='x" e7'>`);
  const text = await page.snapshot();
  expect(text.match(/["”] e\d+/g)).toHaveLength(2);
  expect(text).not.toMatch(/^\s*\[|cursor=/m);
});

test('frames and shadow roots make one tree, without denied frames', async () => {
  const { site } = ride();
  const inner = site.page('<button>Deep</button>', 'third.test');
  const page = await visit(`<p>Before</p>
    <iframe title=Other src="${site.page(`<button>Cross</button><iframe src="${inner}"></iframe>`, 'other.test')}"></iframe>
    <iframe src="${site.page(`Balance <iframe src="${inner}"></iframe>`, DENIED_HOST)}"></iframe>
    <iframe sandbox srcdoc="<button>Inline</button>"></iframe><iframe hidden srcdoc="unseen"></iframe>
    <div id=host><b slot=s>Slotted</b><i>unseen</i></div><p>After</p>
    <script>host.attachShadow({ mode: 'closed' }).innerHTML =
      '<button><slot name=s></slot></button><iframe src="${site.page('Shadowed', 'other.test')}"></iframe>'</script>`);
  const text = await page.snapshot();
  expect(withoutRefs(text)).toBe(
    [
      'Before',
      'iframe "Other"',
      ' button "Cross"',
      ' iframe ""',
      '  button "Deep"',
      'iframe ""',
      ' [This frame is not shown]',
      'iframe ""',
      ' button "Inline"',
      'button "Slotted"',
      'iframe ""',
      ' Shadowed',
      'After',
    ].join('\n'),
  );
  const deep = refIn(text, 'button "Deep"');
  expect(deep).toMatch(/^f\d+e\d+$/);
  expect(await page.snapshot({ target: deep })).toBe(`button "Deep" ${deep}`);
  expect(await page.snapshot({ target: 'button "Deep"' })).toBe(`button "Deep" ${deep}`);
  expect(await page.snapshot({ target: refIn(text, 'iframe "Other"') })).toContain(deep);
  expect(await page.ok('find', { text: 'deep' })).toContain(deep);
  expect(await page.ok('find', { text: 'Balance' })).toContain('No match');
  for (const text of ['Balance', 'unseen'])
    expect(await page.error('wait_for', { text, timeout: 0.1 })).toMatch(/timeout/);
  expect(await page.ok('read')).toMatch(/Before\s+Cross\s+Deep\s+Inline\s+\**Slotted\**\s+Shadowed\s+After/);

  await page.evaluate(
    `new Promise((loaded) => Object.assign(document.querySelector('iframe'), { onload: loaded, src: '${site.page('Balance', DENIED_HOST)}' }))`,
  );
  expect(await page.snapshot()).not.toMatch(/Balance|Cross/);
  expect(await page.error('snapshot', { target: deep })).toMatch(/stale_ref/);
});

test('a ref stays with its node, and is never given out again', async () => {
  const page = await visit('<button>One</button><button id=two>Two</button>');
  const before = await page.snapshot();
  await page.evaluate(`document.body.insertAdjacentHTML('afterbegin', '<button>Zero</button>')`);
  expect(await page.snapshot()).toBe(`button "Zero" e3\n${before}`);

  await page.evaluate(`two.textContent = 'Delete'`);
  expect(await page.error('snapshot', { target: 'e2' })).toMatch(
    /stale_ref.*was button "Two", and is now button "Delete" e4/,
  );

  await ride().browser.stopWorker();
  await ride().browser.open('about:blank', true);
  await expect.poll(async () => (await page.call('snapshot', { target: 'e1' })).text).toContain('button "One" e1');

  await page.evaluate(`location.href = '${ride().site.page('<button>Next</button>', 'other.test')}'`);
  await expect.poll(async () => (await page.call('snapshot')).text).toContain('button "Next" e5');
  expect(await page.error('snapshot', { target: 'e1' })).toMatch(/stale_ref/);
  await ride().browser.evaluate('other.test', 'history.back()');
  await expect.poll(async () => (await page.call('snapshot')).text).toContain('button "One"');
  for (const target of ['e1', 'e5']) expect(await page.error('snapshot', { target })).toMatch(/stale_ref/);
});

test('a page that is nested too deeply says so', async () => {
  const page = await visit(`<body><script>let inner = document.body;
    for (let level = 0; level < 2500; level++) inner = inner.appendChild(document.createElement('span'));
    inner.append('Deep')</script>`);
  expect((await page.call('snapshot')).text).toMatch(/^too_deep/);
});

test('a target that is unclear says what to use', async () => {
  const page = await visit(
    '<button>Save</button><button>Save all</button><p hidden id=off>unseen</p><p>Or <u><b>show</b> more</u>',
  );
  expect(await page.error('snapshot', { target: 'button' })).toMatch(
    /ambiguous_target[^]*button "Save" e\d+\nbutton "Save all" e\d+/,
  );
  expect(await page.snapshot({ target: 'button "save"' })).toMatch(/^button "Save" e\d+$/);
  expect(await page.snapshot({ target: 'text "show more"' })).toBe('show more');
  expect(await page.snapshot({ target: 'text=Save all' })).toMatch(/^button "Save all" e\d+$/);
  expect(await page.error('snapshot', { target: '#none' })).toMatch(/target_not_found/);
  expect(await page.error('snapshot', { target: 'p:has-text("x")' })).toMatch(/invalid_target/);
  expect(await page.error('snapshot', { target: '#off' })).toMatch(/not_visible/);
});

test('an open modal comes first', async () => {
  const page = await visit(
    `<p>Page</p><dialog id=d aria-label=Sure><button>Yes</button></dialog><script>d.showModal()</script>`,
  );
  expect(withoutRefs(await page.snapshot())).toBe('dialog "Sure" modal\n button "Yes"\n[Behind the dialog]\nPage');
});

test('a canvas and a PDF name the tool that can read them', async () => {
  const canvas = await visit('<canvas style="width:90vw;height:90vh"></canvas>');
  expect(await canvas.ok('snapshot')).toMatch(/canvas.*browser_take_screenshot/);
  ride().site.route('/a.pdf', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4\n'),
  );
  const pdf = await visit(ride().site.url('/a.pdf'));
  expect(await pdf.ok('snapshot')).toMatch(/PDF.*browser_fetch/);
});

test('the selection is read, without what is unseen in it', async () => {
  const page = await visit('<p id=a>One two</p><p style="color:white">unseen</p><p id=b>Three four</p>');
  expect(await page.ok('selection')).toContain('Nothing is selected');
  await page.evaluate('getSelection().setBaseAndExtent(a.firstChild, 4, b.firstChild, 5)');
  expect(bodyOf(await page.ok('selection'))).toBe('two\nThree');
});

test('a page that is blocked by a dialog gives an error, not a hang', async () => {
  const page = await visit('<p>Hello</p>');
  await page.snapshot();
  void page.evaluate('confirm("Sure?")').catch(() => {});
  await expect.poll(async () => (await page.call('snapshot')).text).toMatch(/page_unresponsive/);
});
