// The components that the console and the extension's pages share. A page imports ./styles/index.css once.
export { ApprovalCard } from './ApprovalCard.tsx';
export { Button, IconButton, Menu } from './Button.tsx';
export { Checkbox, Segmented, Select, Switch } from './choices.tsx';
export { Copyable } from './Copyable.tsx';
export { Confirm, Dialog, Form } from './Dialog.tsx';
export { NumberField, SearchField, TextField } from './fields.tsx';
export { clockTime, count, dateAndTime, duration } from './format.ts';
export { Card, Facts, Page, Row, Section } from './layout.tsx';
export { Logo } from './Logo.tsx';
export { Badge, Dot, Empty, Loading, Notice, Progress, Tile, type Tone } from './status.tsx';
export { Ago, Countdown, useNow } from './time.tsx';
export { toast, toastError, Toasts } from './toast.tsx';
export { VirtualList } from './VirtualList.tsx';
