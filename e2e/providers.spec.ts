import { expect, expectAccessible, test } from './fixtures';

test('a cloud provider is added with a secret header, which an edit keeps', async ({ page, ws }) => {
  await page.goto('/providers?new=bedrock');
  await page.getByLabel('Base URL').fill('https://gateway.example.com');
  await page.getByLabel('API key').fill('AKIAEXAMPLE:secret-0123456789');
  await page.getByRole('button', { name: 'Add a header' }).click();
  await page.getByLabel('Header', { exact: true }).fill('X-Gateway-Key');
  await page.getByLabel('Value').fill('gateway-secret');
  await page.getByRole('button', { name: 'Save provider' }).click();
  await expect(page.getByLabel('Region')).toHaveAttribute('aria-invalid', 'true');
  await expectAccessible(page);
  await page.getByLabel('Region').fill('eu-west-1');
  await page.getByRole('button', { name: 'Save provider' }).click();

  await page.getByRole('button', { name: 'Actions for Bedrock' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByLabel('Base URL').fill('https://other.example.com');
  await page.getByLabel('API key').fill('a-bedrock-api-key');
  await page.getByRole('button', { name: 'Save provider' }).click();
  await expect(page.getByLabel('Value')).toHaveAttribute('aria-invalid', 'true');
  await page.getByLabel('Base URL').fill('https://gateway.example.com/eu');
  await page.getByRole('button', { name: 'Save provider' }).click();
  await expect(page.getByText('https://gateway.example.com/eu')).toBeVisible();
  expect((await ws.ok.get('/providers')).items).toMatchObject([
    { region: 'eu-west-1', headers: { 'X-Gateway-Key': '…' } },
  ]);
});
