import { Autocomplete, Button, Checkbox, FormControlLabel, MenuItem, TextField } from '@mui/material';
import { DateField, LocalizationProvider } from '@mui/x-date-pickers';
import { AdapterDayjs } from '@mui/x-date-pickers/AdapterDayjs';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

function Trip() {
  const [trip, setTrip] = useState({ name: 'Old', cabin: '', city: '', date: '', pets: false });
  const [preview, setPreview] = useState('');
  const set = (part: Partial<typeof trip>) => setTrip((before) => ({ ...before, ...part }));
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <div style={{ display: 'grid', gap: 16, width: 320 }}>
        <TextField label="Name" value={trip.name} onChange={({ target }) => set({ name: target.value })} />
        <TextField select label="Cabin" value={trip.cabin} onChange={({ target }) => set({ cabin: target.value })}>
          <MenuItem value="y">Economy</MenuItem>
          <MenuItem value="j">Business</MenuItem>
        </TextField>
        <Autocomplete
          options={['Bergen', 'Berlin', 'Bern', 'Lisbon']}
          onChange={(_event, city) => set({ city: city ?? '' })}
          renderInput={(props) => <TextField {...props} label="City" />}
        />
        <DateField label="Date" onChange={(date) => set({ date: date?.format('YYYY-MM-DD') ?? '' })} />
        <FormControlLabel label="Pets" control={<Checkbox onChange={(_event, pets) => set({ pets })} />} />
        <Button onClick={() => setPreview(JSON.stringify(trip))}>Preview</Button>
        <output id="preview">{preview}</output>
      </div>
    </LocalizationProvider>
  );
}

createRoot(document.body.appendChild(document.createElement('main'))).render(<Trip />);
