import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { SecretOnce } from './secret-once';

interface SecretDialogProps {
  title: string;
  description: ReactNode;
  label: string;
  secret: string;
  onClose: () => void;
}

export function SecretDialog({ title, description, label, secret, onClose }: SecretDialogProps): ReactNode {
  return (
    <Dialog
      open
      title={title}
      description={description}
      onOpenChange={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      }
    >
      <SecretOnce secret={secret} label={label} />
    </Dialog>
  );
}
