// The components that the console and the extension's pages share. A page imports ./styles/index.css once.
export { ApprovalCard } from './ApprovalCard.tsx';
export { Button, IconButton } from './Button.tsx';
export { Checkbox, Segmented, Select, Switch } from './choices.tsx';
export { Copyable } from './Copyable.tsx';
export { Confirm, Dialog } from './Dialog.tsx';
export { onEscape } from './escape.ts';
export { Form, NumberField, SearchField, TextField } from './fields.tsx';
export { clockTime, count, dateAndTime, duration } from './format.ts';
export { Card, Facts, Page, Row, Section, TwoLines } from './layout.tsx';
export { Logo } from './Logo.tsx';
export { Menu } from './Menu.tsx';
export { Badge, Dot, Empty, Loading, Notice, Progress, Tile, type Tone } from './status.tsx';
export { Ago, Countdown, useNow } from './time.tsx';
export { toast, toastError, Toasts } from './toast.tsx';
export { toggled } from './toggled.ts';
export { useFocusReturn } from './useFocusReturn.ts';
export { VirtualList } from './VirtualList.tsx';
