export const chartColors = {
  blue: 'var(--color-chart-blue)',
  green: 'var(--color-chart-green)',
  amber: 'var(--color-chart-amber)',
  red: 'var(--color-chart-red)',
  violet: 'var(--color-chart-violet)',
  teal: 'var(--color-chart-teal)',
  grey: 'var(--color-chart-grey)',
};

export const axisTheme = {
  axisLine: false,
  tickLine: false,
  tick: { fill: 'var(--color-fg-muted)', fontSize: 11 },
};

export const tooltipTheme = {
  isAnimationActive: false,
  separator: ': ',
  cursor: { fill: 'var(--color-muted)', stroke: 'var(--color-line)' },
  contentStyle: {
    background: 'var(--color-raised)',
    border: '1px solid var(--color-line)',
    borderRadius: 8,
    boxShadow: '0 4px 16px rgb(0 0 0 / 0.12)',
    fontSize: 12,
    padding: '6px 10px',
  },
  itemStyle: { color: 'var(--color-fg)', padding: 0 },
  labelStyle: { color: 'var(--color-fg-muted)' },
  wrapperStyle: { zIndex: 10 },
};
